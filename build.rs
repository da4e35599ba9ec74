fn main() {
    tilekiln::build();
}
