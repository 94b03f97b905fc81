//! Labelling on a GPU.

use std::fs;
use std::process::Command;

#[test]
#[ignore = "needs a GPU or ptx-sim"]
fn a_gpu_labels_the_shards_of_the_cpu() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("teacher.bin"), go_net::random::file(1)).unwrap();
    let shards = |backend| {
        let status = Command::new(env!("CARGO_BIN_EXE_go-label"))
            .args("--network teacher.bin --shards 2 --sizes 5 --points 500".split(' '))
            .args(["--backend", backend, "--out", backend])
            .current_dir(&folder)
            .status();
        assert!(status.unwrap().success());
        let files = fs::read_dir(folder.path().join(backend)).unwrap();
        let mut shards = Vec::from_iter(files.map(|file| fs::read(file.unwrap().path()).unwrap()));
        shards.sort();
        shards
    };
    let on_gpu = shards("cuda");
    assert!(on_gpu.len() == 2 && on_gpu == shards("simd"));
}
