//! The facing for a movement, against trigonometry.

use tilekiln_runtime::{Direction, Shift};

#[test]
fn the_nearest_direction_is_at_the_least_angle() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let reach = [9, i32::MAX][rng.usize(..2)];
        let movement =
            Shift::new(rng.i32(-reach..=reach), rng.i32(1..=reach) * [1, -1][rng.usize(..2)], 0);
        let count = rng.usize(1..=8);
        let drawn = rng.choose_multiple(Direction::ALL, count);

        let bearing = f64::from(movement.x).atan2(-f64::from(movement.y));
        let closeness = |direction: Direction| {
            (bearing - (45.0 * f64::from(direction as u8)).to_radians()).cos()
        };
        let chosen = Direction::nearest(movement, drawn.iter().copied()).unwrap();
        assert!(
            drawn.iter().all(|&other| closeness(other) <= closeness(chosen) + 1e-12),
            "{movement:?}"
        );
    }
}
