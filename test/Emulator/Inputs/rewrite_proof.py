"""What must hold for a code object that `sqtt instrument` has rewritten."""

import json
import re
from collections import Counter, defaultdict

import proof
from harness import Failure, call

FORMATS = ("compact", "amd")


def instrument(code, flags):
    """Return the new object, which has passed the static check, and the command's result."""
    output = code.with_name("rewritten.hsaco")
    result = json.loads(call("sqtt", "instrument", code, *flags, "-o", output, "--json"))
    # A kernel that has all the VGPRs that it can have may lose a few sites.
    causes = {site["cause"] for site in result["skipped"] if "(region" not in site["instruction"]}
    if causes - {"no_free_vgpr"} or result["instrumented"] < 0.9 * result["sites"]:
        raise Failure(f"sites were skipped: {result['skipped'][:2]}")
    call("sqtt-check-rewrite", code, output)
    return output


def random_regions(code, generator, count):
    """Flags for regions between random instructions, each within one function."""
    listing = call("llvm-objdump", "-d", code).decode()
    functions = [
        # No way leads from or to the padding, or onwards from a jump.
        re.findall(r"^\t(?!s_nop|s_code_end).*// 0*([0-9A-F]+):", text, re.MULTILINE)
        for text in re.split(r"^\w+ <.*>:$", listing, flags=re.MULTILINE)
    ]
    functions = [addresses for addresses in functions if len(addresses) > 1]
    flags = []
    for number in range(count):
        addresses = generator.choice(functions)
        first, last = (generator.randrange(len(addresses)) for _ in range(2))
        flag = f"--region=r{number}=0x{addresses[min(first, last)]},0x{addresses[max(first, last)]}"
        try:
            call("sqtt", "instrument", code, flag, "-o", code.with_name("rewritten.hsaco"))
            flags.append(flag)
        except Failure as why:
            if "holds none" not in " ".join(str(why).split()):
                raise
    return flags


def waves_of(capture):
    waves = map(json.loads, (capture / "waves.jsonl").read_text().splitlines())
    return {(*wave["group"], wave["wave"]): wave for wave in waves}


def check_addresses(plain_wave, records, pcs):
    """Each site must report the words that its instruction touched in the original, as often."""
    touched, reported, may_be_out_of_range = defaultdict(Counter), defaultdict(Counter), set()
    for access in (record for record in records if record["record"] == "access"):
        if access["space"] != "permute":
            site = pcs[access["site"]], access["space"] == "lds"
            lanes = [(n, at) for n, at in enumerate(access["addresses"]) if at is not None]
            reported[site].update(proof.words_touched(access["access"], 0, access["width"], lanes))
            if "buffer" in access["space"]:
                may_be_out_of_range.add(site)
    sites = set(pcs.values())
    for access in plain_wave["accesses"]:
        site = access["pc"], access["lds"]
        # A load to LDS has a record only for where it loads from.
        if access["pc"] in sites and (site in reported or (site[0], not site[1]) not in reported):
            lanes = zip(access["lanes"], access["addresses"], strict=True)
            touched[site].update(proof.words_touched(access["kind"], 0, access["width"], [*lanes]))
    for site in touched.keys() | reported.keys():
        missing, extra = touched[site] - reported[site], reported[site] - touched[site]
        if missing or (extra and site not in may_be_out_of_range):
            raise Failure(
                f"at {site[0]:#x}: not recorded {list(missing)[:2]}, not accessed {list(extra)[:2]}"
            )


def site_pcs(code):
    markers = json.loads(call("sqtt", "funcmap", "--json", code))["markers"]
    found = ((row["id"], re.search(r"\bpc=(\d+)", row.get("details") or "")) for row in markers)
    return {site: int(match[1]) for site, match in found if match}


def check_run(code, rewritten, run, *, checks_addresses=True):
    """`run(code, capture, *flags)` runs a kernel and returns its results."""
    plain, marked = code.with_name("plain-capture"), code.with_name("rewritten-capture")
    logs, lenient = ["--log-accesses"] * checks_addresses, []
    try:
        expected = run(code, plain, *logs)
    except Failure as why:
        # LLVM leaves too few wait states in some code. The static check still covers the markers.
        if "too soon" not in str(why):
            raise
        lenient = ["--ignore-wait-states"]
        expected = run(code, plain, *logs, *lenient)
    if run(rewritten, marked, *lenient) != expected:
        raise Failure("the results differ")
    if not checks_addresses:
        return
    decoded, pcs, plain_waves = proof.decoded_waves(marked), site_pcs(rewritten), waves_of(plain)
    for name, wave in waves_of(marked).items():
        records = decoded.get(proof.place_of(wave), [])
        if (records[-1]["words"] if records else 0) != wave["trace_words"]:
            raise Failure(f"not all of {wave['trace_words']} words were decoded")
        if records:
            proof.check_scopes(records)
        check_addresses(plain_waves[name], records, pcs)
