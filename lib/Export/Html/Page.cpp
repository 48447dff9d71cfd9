//===- Page.cpp - One HTML file, with its data inside ---------------------===//

#include "Export/Html/Page.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;
using namespace sqtt;

// PageScript and PageStyle, from the folder `page`.
#include "PageAssets.inc"

Error Page::checkSupport() {
  if (compression::zlib::isAvailable())
    return Error::success();
  return createStringError("a report needs an LLVM that was built with zlib");
}

size_t Page::addPart(StringRef Bytes) {
  SmallVector<uint8_t, 0> Packed;
  compression::zlib::compress(arrayRefFromStringRef(Bytes), Packed,
                              /*Level=*/4);
  return Parts.try_emplace(encodeBase64(Packed), Parts.size()).first->second;
}

size_t Page::addPart(json::Object Fields) {
  std::string Text;
  raw_string_ostream(Text) << json::Value(std::move(Fields));
  return addPart(Text);
}

static std::string hashSource(StringRef Text) {
  return "'sha256-" + encodeBase64(SHA256::hash(arrayRefFromStringRef(Text))) +
         "'";
}

void Page::write(raw_ostream &OS, size_t Index) const {
  OS << "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n"
        "<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\""
     << "default-src 'none'; img-src data:; base-uri 'none'; form-action "
        "'none'; script-src "
     << hashSource(PageScript) << "; style-src " << hashSource(PageStyle)
     << "\">\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n"
        "<title>SQTT report</title>\n<style>"
     << PageStyle << "</style>\n</head>\n<body data-index=\"" << Index
     << "\">\n<p id=\"waiting\">This report needs JavaScript, and the whole "
        "file. It makes no request.</p>\n";
  for (const auto &[Text, Number] : Parts)
    OS << "<script type=\"text/plain\" id=\"part-" << Number << "\">" << Text
       << "</script>\n";
  OS << "<script type=\"module\">" << PageScript
     << "</script>\n</body>\n</html>\n";
}
