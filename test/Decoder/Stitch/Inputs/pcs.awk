# Shortens a dump to a line for each wave, such as
#
#   pcs: 0 4 - ? ~16 (mismatch at 3)
#
# with the offset of each record in the code, and the wave's first failure. `~`
# is a recovered pc, `?` an unknown one, and `-` time in a trap or saved.

function field(name,    i) {
  for (i = 2; i <= NF; ++i)
    if (index($i, name "=") == 1)
      return substr($i, length(name) + 2)
}

function hex(text,    i, value) {
  for (i = index(text, "x") + 1; i <= length(text); ++i)
    value = 16 * value + index("123456789abcdef", substr(text, i, 1))
  return value
}

function offset(pc) { return hex(pc) - (index(pc, ":") ? 0 : 4096) }

/^[a-z]/ && line != "" { print line failure; line = failure = "" }
$1 == "wave" { line = "pcs:" }
$1 == "failure" { failure = " (" field("cause") " at " field("index") ")" }
$1 == "inst" && field("pc") == "?" {
  line = line (field("category") == "context" ? " -" : " ?")
}
$1 == "inst" && field("pc") != "?" {
  line = line (field("confidence") == "recovered" ? " ~" : " ") offset(field("pc"))
}
$1 == "anomaly" { print "anomaly", field("kind"), field("count") }
$1 == "summary" { print "done" }
