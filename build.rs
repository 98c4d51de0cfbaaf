fn main() {
    // Examples and lessons are embedded, so a change to them must rebuild the program.
    println!("cargo::rerun-if-changed=assets");
}
