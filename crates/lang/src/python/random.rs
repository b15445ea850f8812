//! CPython's `random.Random`: its seeding and its way of drawing, on the Mersenne Twister.

use num_bigint::{BigInt, Sign};
use num_traits::Float;
use rand_mt::Mt;
use sha2::{Digest, Sha512};

pub struct Random(Mt);

impl Random {
    pub fn from_text(seed: &str) -> Self {
        let bytes = [seed.as_bytes(), &Sha512::digest(seed)].concat();
        Self::from_integer(&BigInt::from_bytes_be(Sign::Plus, &bytes))
    }

    pub(crate) fn from_integer(seed: &BigInt) -> Self {
        let mut key = seed.magnitude().to_u32_digits();
        key.resize(key.len().max(1), 0);
        Self(Mt::new_with_key(key))
    }

    /// A float seeds by its hash, which is its value modulo 2^61 - 1.
    pub(crate) fn from_float(seed: f64) -> Self {
        let (mantissa, exponent, sign) = seed.integer_decode();
        let hash = (u128::from(mantissa) << exponent.rem_euclid(61)) % ((1 << 61) - 1);
        Self::from_integer(&((hash as i64 * i64::from(sign)) as u64).into())
    }

    /// A number from 0 up to `limit`, not included. `choice` is the item at this index.
    pub fn below(&mut self, limit: u64) -> u64 {
        let bits = limit.max(1).ilog2() + 1;
        loop {
            let low = u64::from(self.0.next_u32() >> 32u32.saturating_sub(bits));
            let high = if bits > 32 { u64::from(self.0.next_u32() >> (64 - bits)) } else { 0 };
            if (high << 32 | low) < limit.max(1) {
                return high << 32 | low;
            }
        }
    }
}
