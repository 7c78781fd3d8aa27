use super::*;
use crate::sim::Random;

/// The operations that move numbers between lanes, against plain loops.
struct Shuffles(Random);

impl Kernel for Shuffles {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self(mut random) = self;
        let length = [WIDEST, 40, SMALL_TABLE, 130][random.index(4)];
        let table = Vec::from_iter((0..length).map(|_| [(); 4].map(|()| random.between(-9.0, 9.0))));
        let row = |columns: [V; 4], lane: usize| columns.map(|column| column.lanes()[lane]);

        let (columns, points) = (V::transposed(&table), bytemuck::cast_slice::<_, Vec2>(&table));
        for lane in 0..V::WIDTH {
            assert_eq!((row(columns, lane), V::split(points).lane(lane)), (table[lane], points[lane]));
        }
        let least = table[..V::WIDTH].iter().fold(Vec4::MAX, |least, &row| least.min(row.into()));
        assert_eq!(V::least_of_each(columns), least);

        let (bits, mut list) = (random.index(1 << V::WIDTH) as u32, [0; WIDEST]);
        V::list_lanes(bits, 100, &mut list);
        let set = Vec::from_iter((100..116).filter(|number| bits >> (number - 100) & 1 == 1));
        assert_eq!(list[..set.len()], set);

        let (numbers, mut taken) = ([(); 3].map(|()| [(); WIDEST].map(|()| random.index(1 << 20))), Vec::new());
        let keys = numbers.map(|numbers| V::from_fn(|lane| f32::from_bits(numbers[lane] as u32)));
        V::gather_each(&keys, 0xff, &table, |place, columns| taken.push((place, columns)));
        assert_eq!(Vec::from_iter(taken.iter().map(|&(place, _)| place)), [0, 1, 2]);
        for (place, columns) in taken {
            for (lane, number) in numbers[place][..V::WIDTH].iter().enumerate() {
                assert_eq!(row(columns, lane), table[(number & 0xff).min(length - 1)]);
            }
        }
    }
}

#[test]
fn every_instruction_set_moves_numbers_between_lanes_as_plain_loops_do() {
    for instruction_set in InstructionSet::available() {
        (0..1000).for_each(|seed| instruction_set.run(Shuffles(Random::for_test(seed))));
    }
}

#[test]
fn the_exponential_is_as_close_as_it_claims() {
    for power in (-1000..=400).map(|hundredths| hundredths as f32 / 100.0) {
        let error = (Lanes::exp(Vec4::splat(power)).x / power.exp() - 1.0).abs();
        assert!(error < if power < -4.0 { 0.025 } else { 0.0004 }, "{error} at {power}");
    }
}
