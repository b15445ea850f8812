//! The common IP address filters of `ansible.utils`.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use itertools::Itertools;
use num_bigint::BigInt;

use super::Family;
use crate::error::fail;
use crate::object::{Args, Object};
use crate::{Error, Result, Templar};

pub(super) const FILTERS: Family = &[
    ("ipaddr", |t, it, args| filter(t, it, args, None)),
    ("ipmath", math),
    ("ipsubnet", subnet),
    ("ipv4", |t, it, args| filter(t, it, args, Some(32))),
    ("ipv6", |t, it, args| filter(t, it, args, Some(128))),
    ("ipwrap", wrap),
    ("next_nth_usable", next_usable),
    ("nthhost", nth_host),
];

/// An address within a network.
#[derive(Clone, Copy)]
struct Interface {
    number: u128,
    /// 32 or 128.
    bits: u32,
    prefix: u32,
    has_prefix: bool,
}

/// Addresses that are not reached across the internet.
const PRIVATE: &str = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 \
    192.0.0.0/24 192.0.2.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 \
    ::/127 ::ffff:0:0/96 100::/64 2001::/23 2001:db8::/32 fc00::/7 fe80::/10";
const MULTICAST: &str = "224.0.0.0/4 ff00::/8";

impl Interface {
    /// A bare number is IPv4 if it fits, unless `wanted` says otherwise.
    fn parse(text: &str, wanted: Option<u32>) -> Option<Self> {
        let (address, prefix) = text.split_once('/').map_or((text, None), |(a, b)| (a, Some(b)));
        let (number, bits) = match (address.parse(), address.parse::<u128>()) {
            (Ok(IpAddr::V4(it)), _) => (it.to_bits().into(), 32),
            (Ok(IpAddr::V6(it)), _) => (it.to_bits(), 128),
            (_, number) => number
                .ok()
                .map(|it| (it, if it >> 32 == 0 { wanted.unwrap_or(32) } else { 128 }))?,
        };
        let mask =
            |mask: Ipv4Addr| Some(mask.to_bits()).filter(|it| it.leading_ones() == it.count_ones());
        let length =
            |it: &str| it.parse().ok().or_else(|| Some(mask(it.parse().ok()?)?.count_ones()));
        let has_prefix = prefix.is_some();
        Some(Self {
            number,
            bits,
            prefix: prefix.map_or(Some(bits), length).filter(|it| *it <= bits)?,
            has_prefix,
        })
    }

    fn of(t: &Templar<'_>, value: &Object) -> Result<Option<Self>> {
        Ok(Self::parse(&value.to_text(t)?, None))
    }

    fn host_mask(self) -> u128 {
        u128::MAX.checked_shr(128 - self.bits + self.prefix).unwrap_or(0)
    }

    fn size(self) -> BigInt {
        BigInt::from(self.host_mask()) + 1
    }

    fn at(self, number: u128) -> Self {
        Self { number: number & u128::MAX >> (128 - self.bits), ..self }
    }

    fn first(self) -> Self {
        self.at(self.number & !self.host_mask())
    }

    fn last(self) -> Self {
        self.at(self.number | self.host_mask())
    }

    /// A negative index counts from the end.
    fn nth(self, index: i64) -> Option<Self> {
        let offset = u128::try_from(index)
            .ok()
            .or(self.host_mask().checked_sub(index.unsigned_abs().saturating_sub(1).into()));
        offset.filter(|it| *it <= self.host_mask()).map(|it| self.at(self.first().number + it))
    }

    /// The first and last addresses that a host may have.
    fn usable(self) -> Result<(Self, Self)> {
        match self.host_mask() {
            0 => fail!("Not a network address"),
            1 => Ok((self.first(), self.last())),
            _ => Ok((self.at(self.first().number + 1), self.at(self.last().number - 1))),
        }
    }

    fn is_in(self, networks: &str) -> bool {
        let holds = |it: Self| {
            it.bits == self.bits
                && it.prefix <= self.prefix
                && it.at(self.number).first().number == it.first().number
        };
        networks.split(' ').filter_map(|network| Self::parse(network, None)).any(holds)
    }

    fn address(self) -> String {
        match self.bits {
            32 => Ipv4Addr::from_bits(self.number as u32).to_string(),
            _ => Ipv6Addr::from_bits(self.number).to_string(),
        }
    }

    fn suffix(self) -> String {
        if self.has_prefix { format!("/{}", self.prefix) } else { String::new() }
    }

    fn wrapped(self) -> Option<String> {
        (self.bits == 128).then(|| format!("[{}]{}", self.address(), self.suffix()))
    }

    fn reverse_name(self) -> String {
        match self.bits {
            32 => (self.number as u32).to_le_bytes().iter().join(".") + ".in-addr.arpa.",
            _ => format!("{:032x}", self.number).chars().rev().join(".") + ".ip6.arpa.",
        }
    }
}

impl fmt::Display for Interface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.address(), self.prefix)
    }
}

/// On a list, keeps the answers that are not false.
fn filter(t: &Templar<'_>, value: &Object, args: &Args, bits: Option<u32>) -> Result<Object> {
    let [query] = args.bind(["query"])?;
    let query = query.or("").to_text(t)?;
    let one = |value: &Object| match Interface::parse(&value.to_text(t)?, bits) {
        Some(it) if bits.is_none_or(|bits| bits == it.bits) => answer(it, value, &query),
        _ => Ok(false.into()),
    };
    match value.as_list() {
        Some(_) => value.items(t)?.iter().map(one).filter_ok(Object::is_truthy).collect(),
        None if value.is_none() => Err(value.mismatch("an address")),
        None => one(value),
    }
}

fn answer(it: Interface, written: &Object, query: &str) -> Result<Object> {
    let (is_single, is_first) = (it.host_mask() == 0, it.number == it.first().number);
    let (is_network, is_host) = (!is_single && is_first, it.host_mask() <= 1 || !is_first);
    let itself = written.as_str().map_or_else(|| it.to_string(), str::to_owned);
    let only_if = |holds: bool| Object::from(holds.then_some(itself.as_str()));
    let or_false = |text: Option<String>| text.map_or(false.into(), Object::from);
    let plain = it.address() + &it.suffix();
    Ok(match query {
        "" => plain.into(),
        "address" => (is_host || it.bits == 128).then(|| it.address()).into(),
        "address/prefix" | "host/prefix" | "gateway" | "gw" | "hostnet" | "router" => or_false(
            (it.host_mask() <= 1 || !(is_first || it.number == it.last().number))
                .then(|| it.to_string()),
        ),
        "bool" => true.into(),
        "broadcast" => (it.host_mask() > 1).then(|| it.last().address()).into(),
        "cidr" => it.to_string().into(),
        "first_usable" => it.usable()?.0.address().into(),
        "host" => is_host.then(|| it.to_string()).into(),
        "hostmask" | "wildcard" => it.at(it.host_mask()).address().into(),
        "int" if it.has_prefix => format!("{}/{}", it.number, it.prefix).into(),
        "int" => BigInt::from(it.number).into(),
        "ipv4" | "v4" if !it.is_in("::ffff:0:0/96") => or_false((it.bits == 32).then_some(itself)),
        "ipv6" | "v6" if it.bits == 32 => {
            format!("::ffff:{}/{}", it.address(), it.prefix + 96).into()
        }
        "ipv6" | "v6" => itself.into(),
        "last_usable" => it.usable()?.1.address().into(),
        "link-local" => only_if(it.is_in("169.254.0.0/16 fe80::/10")),
        "lo" | "loopback" => only_if(it.is_in("127.0.0.0/8 ::1")),
        "multicast" => only_if(it.is_in(MULTICAST)),
        "net" => is_network.then(|| it.to_string()).into(),
        "netmask" => it.at(!it.host_mask()).address().into(),
        "network" | "network_id" => it.first().address().into(),
        "network/prefix" | "subnet" => it.first().to_string().into(),
        "prefix" => it.prefix.into(),
        "private" => only_if(Interface { prefix: it.bits, ..it }.is_in(PRIVATE)),
        "public" => only_if(
            ![PRIVATE, MULTICAST].iter().any(|all| Interface { prefix: it.bits, ..it }.is_in(all)),
        ),
        "range_usable" => it
            .usable()
            .map(|(first, last)| format!("{}-{}", first.address(), last.address()))?
            .into(),
        "revdns" => it.reverse_name().into(),
        "size" => it.size().into(),
        "size_usable" => it
            .usable()
            .map_or(BigInt::ZERO, |(first, last)| {
                BigInt::from(last.number - first.number) + BigInt::from(1)
            })
            .into(),
        "type" => if is_network { "network" } else { "address" }.into(),
        "unicast" => only_if(!it.is_in(MULTICAST)),
        "version" => if it.bits == 32 { 4 } else { 6 }.into(),
        "wrap" => it.wrapped().unwrap_or(itself).into(),
        _ => match query.parse() {
            Ok(_) if is_single => plain.into(),
            Ok(index) => or_false(it.nth(index).map(|nth| nth.to_string())),
            _ if Interface::parse(query, None).is_some() => only_if(it.is_in(query)),
            _ => {
                return Err(Error::unsupported(format!(
                    "The ipaddr query '{query}' is not supported."
                )));
            }
        },
    })
}

fn wrap(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    let one = |it: &Object| {
        Ok(Interface::of(t, it)?
            .and_then(Interface::wrapped)
            .map_or_else(|| it.clone(), Object::from))
    };
    match value.as_list() {
        Some(_) => value.items(t)?.iter().map(one).collect(),
        None => value.text().and_then(|_| one(value)),
    }
}

fn math(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let Some(it) = Interface::of(t, value)? else { fail!("You must pass a valid IP address") };
    match it.number.checked_add_signed(args.one("amount")?.integer()?.into()) {
        Some(number) if it.at(number).number == number => Ok(it.at(number).address().into()),
        _ => fail!("the result is not a valid IP address"),
    }
}

fn index(t: &Templar<'_>, value: &Object) -> Result<i64> {
    value.to_text(t)?.parse().map_err(|_| value.mismatch("a whole number"))
}

fn nth_host(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let index = index(t, args.one("query")?)?;
    let found = Interface::of(t, value)?.and_then(|it| it.nth(index));
    Ok(found.map_or(false.into(), |it| it.address().into()))
}

fn next_usable(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let Some(it) = Interface::of(t, value)? else { return Ok(false.into()) };
    let number = it.number.checked_add_signed(args.one("offset")?.integer()?.into());
    let usable = it
        .usable()
        .ok()
        .zip(number)
        .filter(|((first, last), at)| (first.number..=last.number).contains(at));
    Ok(usable.map(|(_, number)| it.at(number).address()).into())
}

/// Of a network, its subnets of a given length. Of one address, the networks that hold it.
fn subnet(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [length, position] = args.bind(["query", "index"])?;
    let Some(it) = Interface::of(t, value)? else { return Ok(false.into()) };
    let Some(length) = length.given() else { return Ok(it.first().to_string().into()) };
    let length = index(t, length)
        .map_err(|_| Error::unsupported("ipsubnet is supported only with a prefix length."))?;
    let Some(prefix) = u32::try_from(length).ok().filter(|length| *length <= it.bits) else {
        return Ok(false.into());
    };
    let position = position.given().map(|position| index(t, position)).transpose()?;
    let found = match position {
        _ if it.host_mask() == 0 => {
            let position = position.unwrap_or(0);
            let prefix =
                position.saturating_add(if position < 0 { it.bits } else { prefix }.into());
            u32::try_from(prefix)
                .ok()
                .filter(|prefix| *prefix < it.bits)
                .map(|prefix| Interface { prefix, ..it })
        }
        None if prefix < it.prefix => fail!("Requested subnet size of {prefix} is invalid"),
        None => return Ok(BigInt::from(2).pow(prefix - it.prefix).to_string().into()),
        Some(position) => {
            let subnets =
                Interface { prefix: it.bits - prefix.saturating_sub(it.prefix), ..it.at(0) };
            let start = |nth: Interface| {
                it.first().number | nth.number.checked_shl(it.bits - prefix).unwrap_or(0)
            };
            subnets.nth(position).map(|nth| Interface { prefix, ..it.at(start(nth)) })
        }
    };
    Ok(found.map_or(false.into(), |it| it.first().to_string().into()))
}
