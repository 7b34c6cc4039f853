use fastrand::Rng;
use turnback_core::delta::{DeltaError, apply, encode};

fn random_bytes(rng: &mut Rng, length: usize, distinct: u8) -> Vec<u8> {
    (0..length).map(|_| rng.u8(..=distinct)).collect()
}

fn round_trip(base: &[u8], target: &[u8]) -> usize {
    let delta = encode(base, target);
    assert!(apply(base, &delta).as_deref() == Ok(target));
    delta.len()
}

#[test]
fn the_format_is_as_documented() {
    let delta = [11, 12, 5 << 1 | 1, 12, 2 << 1, b',', b' ', 5 << 1 | 1, 21];
    assert_eq!(apply(b"hello world", &delta).unwrap(), b"world, hello");
}

#[test]
fn random_edits_and_moves_round_trip() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..3000 {
        let (length, distinct) = (rng.usize(..3000), rng.choice([0, 1, 255]).unwrap());
        let base = random_bytes(&mut rng, length, distinct);
        let mut target = base.clone();
        for _ in 0..rng.usize(..6) {
            let (start, from, length) =
                (rng.usize(..=target.len()), rng.usize(..=base.len()), rng.usize(..200));
            let copied = base[from..].iter().copied().take(length).collect();
            let new = if rng.bool() { copied } else { random_bytes(&mut rng, length, distinct) };
            target.splice(start..target.len().min(start + rng.usize(..200)), new);
        }
        round_trip(&base, &target);
    }
}

#[test]
fn a_few_edits_of_a_large_file_cost_a_few_bytes() {
    let text: String =
        (0..30_000).map(|line| format!("    const value{line} = compute({});\n", line % 7)).collect();
    let edited =
        text.replace("value100 ", "x ").replace("value15000 ", "a longer name ").replace("value29000 ", "");
    assert!(round_trip(text.as_bytes(), edited.as_bytes()) < 100);

    let binary = random_bytes(&mut Rng::with_seed(2), 1 << 20, 255);
    assert!(round_trip(&binary, &[&binary[500_001..], &binary[..500_001]].concat()) < 30);
    let unrelated = random_bytes(&mut Rng::with_seed(3), 1 << 20, 255);
    assert!(round_trip(&binary, &[&unrelated, &binary[7..900_000]].concat()) < unrelated.len() + 30);
}

#[test]
fn damage_never_panics_or_changes_the_length() {
    let mut rng = Rng::with_seed(4);
    let base = random_bytes(&mut rng, 2000, 255);
    let target = [&base[900..], b"new", &base[..800]].concat();
    let delta = encode(&base, &target);
    assert_eq!(apply(&base[1..], &delta), Err(DeltaError::WrongBase));
    for length in 2..delta.len() {
        assert_eq!(apply(&base, &delta[..length]), Err(DeltaError::Damaged));
    }
    for _ in 0..std::env::var("FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap()) {
        let mut damaged = delta.clone();
        let place = rng.usize(4..delta.len());
        let run = vec![rng.u8(..); rng.usize(1..11)];
        damaged.splice(place..=place, run);
        assert!(apply(&base, &damaged).map_or(true, |bytes| bytes.len() == target.len()));
    }
}
