//! Tells the kinds of rule that only other programs run, so that a refusal can name them.

/// The kind of rule that `tidy` is, in lower case and without spaces, if it is one of those.
pub(super) fn kind_of(tidy: &str) -> Option<&'static str> {
    let starts_with_number = |prefix| {
        tidy.strip_prefix(prefix).is_some_and(|rest: &str| rest.starts_with(char::is_numeric))
    };
    let letters: String = tidy.chars().filter(char::is_ascii_alphabetic).collect();
    let is_spelled = tidy.contains('/') && !tidy.contains(',');
    let ends_in = |ends: &[&str]| ends.iter().any(|end| tidy.ends_with(end));
    let has_fields = tidy.contains(',');
    Some(match letters.as_str() {
        _ if tidy.contains('|') => "alternating rules",
        "m" | "msd" if tidy.starts_with('m') && has_fields => "Margolus block rules",
        _ if tidy.starts_with("2pca4") => "partitioned (PCA) rules",
        _ if ends_in(&["investigator"]) => "Investigator rules",
        _ if starts_with_number("nw") && has_fields => "MCell's weighted rules",
        "rtcnm" | "rtcnn" | "rtcnmgh" | "rtcnngh" => "cyclic rules",
        "bsfkl" => "BSFKL rules",
        _ if is_spelled && tidy.rsplit('/').next().is_some_and(is_deficiency) => "deficient rules",
        _ if is_spelled && ends_in(&["ht"]) => "rules on three of a hexagon's neighbours",
        "bsl" | "bsle" | "bslv" | "bsli" | "bslo" | "l" | "le" | "lv" if is_spelled => {
            "rules on triangles"
        }
        _ => return None,
    })
}

fn is_deficiency(field: &str) -> bool {
    ["d", "d0", "d1"].contains(&field)
}
