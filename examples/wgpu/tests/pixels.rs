//! Runs the example, and checks its picture against lighting that is worked out here.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

#[test]
fn each_face_has_its_own_light_and_the_squares_of_the_texture() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cube.png");
    assert!(verlan_harness::with_driver(env!("CARGO_BIN_EXE_wgpu-example")).arg(&path).status().unwrap().success());
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; 256 * 256 * 4];
    reader.next_frame(&mut pixels).unwrap();
    assert_eq!(pixels[..4], [0, 0, 0, 255]);

    for (axis, light) in [0.8, 1.0, 0.2].into_iter().enumerate() {
        for (column, row) in (0..16).map(|square| (square % 4, square / 4)) {
            let mut center = [1.0, column as f32 / 2.0 - 0.75, row as f32 / 2.0 - 0.75];
            center.rotate_right(axis);
            let [x, y, z] = center;
            let [left, top] = [0.35 * (x - z), 0.2 * (x + z) - 0.4 * y].map(|clip| (128.0 + 128.0 * clip) as usize);
            let found = &pixels[4 * (256 * top + left)..][..3];
            let tinted = if (column + row) % 2 == 0 { [1.0, 1.0, 0.5] } else { [1.0, 0.4, 0.1] };
            let wanted = tinted.map(|channel: f32| (255.0 * light * channel).round() as u8);
            assert!(
                found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 1),
                "{found:?} is not {wanted:?} at {center:?}"
            );
        }
    }
}
