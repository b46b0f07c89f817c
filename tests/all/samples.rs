//! Files as earlier releases saved them. They are never written again, and must always open.

use std::path::Path;

use serde_json::Value;

use crate::printed;

/// Each file's generation, and its population or mass then and ten generations later.
const SAMPLES: [(&str, u64, [f64; 2]); 12] = [
    ("life-2d.ron", 12, [563.0, 392.0]),
    ("open.ron", 70, [58.0, 64.0]),
    ("isotropic.ron", 9, [204.0, 96.0]),
    ("larger-than-life.ron", 5, [288.0, 199.0]),
    ("life-3d.ron", 40, [1088.0, 2890.0]),
    ("life-3d.png", 40, [1088.0, 2890.0]),
    ("life-3d.vox", 40, [1088.0, 2890.0]),
    ("lenia.ron", 20, [73.559, 73.417]),
    ("lenia-3d.ron", 5, [235.610, 352.304]),
    ("smoothlife.ron", 5, [263.419, 259.210]),
    ("elements-2d.ron", 10, [295.0, 295.0]),
    ("elements-3d.ron", 5, [519.0, 519.0]),
];

#[test]
fn each_sample_opens_whole_and_goes_on() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    for (name, generation, amounts) in SAMPLES {
        let lines = printed(&folder, &format!("run {name} -n 10 --every 10 --print json"), "");
        let records: Vec<Value> =
            lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!((records.len(), &records[0]["generation"]), (2, &generation.into()), "{name}");
        for (record, amount) in records.iter().zip(amounts) {
            let found = record.get("mass").unwrap_or(&record["population"]).as_f64().unwrap();
            assert!((found - amount).abs() < 0.01, "{name}: {found}");
        }
    }
}
