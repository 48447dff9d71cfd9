.Lcode_end:
// Appended to the function k, this makes its `.loc` directives a line table that readers find.
.section .debug_abbrev
  .byte 1, 0x11, 0  // DW_TAG_compile_unit, without children
  .byte 0x10, 0x17  // DW_AT_stmt_list, DW_FORM_sec_offset
  .byte 0x11, 0x01  // DW_AT_low_pc, DW_FORM_addr
  .byte 0x12, 0x01  // DW_AT_high_pc, DW_FORM_addr
  .byte 0, 0, 0
.section .debug_info
  .long 28          // The length of the rest
  .short 4          // The version
  .long 0           // The offset of the abbreviations
  .byte 8, 1        // The size of an address, and the abbreviation
  .long 0           // The offset of the line table
  .quad k, .Lcode_end
.text
