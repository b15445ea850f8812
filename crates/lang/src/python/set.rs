//! A set of integers that iterates in the order of CPython's, which is that of its hash table.

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Empty,
    Removed,
    Full(i64),
}

pub(crate) struct IntegerSet {
    /// Its length is a power of two, and some are always empty.
    slots: Vec<Slot>,
    len: usize,
    /// Full and removed slots.
    used: usize,
}

impl IntegerSet {
    pub(crate) fn members(&self) -> impl Iterator<Item = i64> {
        self.slots
            .iter()
            .filter_map(|slot| if let Slot::Full(it) = slot { Some(*it) } else { None })
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self::larger_than(0).merged(self).merged(other)
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let (small, large) = if other.len > self.len { (self, other) } else { (other, self) };
        small.members().filter(|number| large.contains(*number)).collect()
    }

    pub(crate) fn difference(&self, other: &Self) -> Self {
        if self.len / 4 <= other.len {
            return self.members().filter(|number| !other.contains(*number)).collect();
        }
        let mut rest = Self::larger_than(0).merged(self);
        other.members().for_each(|number| _ = rest.remove(number));
        rest
    }

    pub(crate) fn symmetric_difference(&self, other: &Self) -> Self {
        let mut result = Self::larger_than(0).merged(other);
        for number in self.members() {
            if !result.remove(number) {
                result.insert(number);
            }
        }
        result
    }

    fn larger_than(count: usize) -> Self {
        Self { slots: vec![Slot::Empty; (count + 1).next_power_of_two().max(8)], len: 0, used: 0 }
    }

    /// The slot that holds `number`, or the empty one where it would go.
    fn find(&self, number: i64) -> usize {
        let hash = match number % ((1 << 61) - 1) {
            -1 => -2,
            hash => hash,
        };
        let mask = self.slots.len() as u64 - 1;
        let (mut start, mut rest) = (hash as u64 & mask, hash as u64);
        loop {
            let mut run =
                (start..=if start + 9 <= mask { start + 9 } else { start }).map(|at| at as usize);
            if let Some(at) =
                run.find(|at| [Slot::Empty, Slot::Full(number)].contains(&self.slots[*at]))
            {
                return at;
            }
            rest >>= 5;
            start = (start * 5 + 1 + rest) & mask;
        }
    }

    fn contains(&self, number: i64) -> bool {
        self.slots[self.find(number)] != Slot::Empty
    }

    fn place(&mut self, number: i64) {
        let at = self.find(number);
        if std::mem::replace(&mut self.slots[at], Slot::Full(number)) == Slot::Empty {
            (self.len, self.used) = (self.len + 1, self.used + 1);
        }
    }

    fn insert(&mut self, number: i64) {
        self.place(number);
        self.grow_for(0, self.len * if self.len > 50_000 { 2 } else { 4 });
    }

    fn remove(&mut self, number: i64) -> bool {
        let (at, is_present) = (self.find(number), self.contains(number));
        if is_present {
            self.slots[at] = Slot::Removed;
            self.len -= 1;
        }
        is_present
    }

    fn grow_for(&mut self, more: usize, room: usize) {
        if (self.used + more) * 5 >= (self.slots.len() - 1) * 3 {
            let old = std::mem::replace(self, Self::larger_than(room));
            old.members().for_each(|number| self.place(number));
        }
    }

    fn merged(mut self, other: &Self) -> Self {
        self.grow_for(other.len, (self.len + other.len) * 2);
        if self.used == 0 && self.slots.len() == other.slots.len() {
            return Self { slots: other.slots.clone(), ..*other };
        }
        other.members().for_each(|number| self.insert(number));
        self
    }
}

impl FromIterator<i64> for IntegerSet {
    fn from_iter<I: IntoIterator<Item = i64>>(numbers: I) -> Self {
        let mut set = Self::larger_than(0);
        numbers.into_iter().for_each(|number| set.insert(number));
        set
    }
}
