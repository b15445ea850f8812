//! Interfaces, addresses and the way out.

use std::net::{IpAddr, Ipv4Addr};

use understudy_system::{Address, Interface, Survey};

use crate::framework::*;

pub(super) fn gather(survey: &Survey, _: &Host) -> Map {
    let interfaces = &survey.interfaces;
    let all = |is_v4: bool| {
        let addresses = interfaces.iter().flat_map(|it| &it.addresses).map(|it| it.ip);
        addresses
            .filter(|ip| ip.is_ipv4() == is_v4 && !ip.is_loopback())
            .map(|ip| ip.to_string())
            .collect::<Value>()
    };
    let mut facts = map! {
        "interfaces" => interfaces.iter().map(|it| &it.name).collect::<Value>(),
        "all_ipv4_addresses" => all(true),
        "all_ipv6_addresses" => all(false),
        "default_ipv4" => default(survey, true),
        "default_ipv6" => default(survey, false),
    };
    facts.extend(interfaces.iter().map(|it| (Value::from(&it.name), interface(it).into())));
    facts
}

fn default(survey: &Survey, is_v4: bool) -> Map {
    let Some(route) = survey.routes.iter().find(|it| it.source.is_ipv4() == is_v4) else {
        return Map::new();
    };
    let mut facts = map! { "interface" => &route.interface, "address" => route.source.to_string() };
    facts.extend(route.gateway.iter().map(|gateway| ("gateway".into(), gateway.into())));
    facts.extend(is_v4.then(|| ("alias".into(), Value::from(&route.interface))));
    for interface in survey.interfaces.iter().filter(|it| it.name == route.interface) {
        facts.extend(link(interface));
        facts.extend(
            interface.addresses.iter().filter(|it| it.ip == route.source).flat_map(address),
        );
    }
    facts
}

fn interface(interface: &Interface) -> Map {
    let of = |is_v4: bool| {
        interface.addresses.iter().filter(move |it| it.ip.is_ipv4() == is_v4).map(address)
    };
    let mut addresses = map! {
        "ipv4" => of(true).next(),
        "ipv4_secondaries" => of(true).skip(1).collect::<Value>(),
        "ipv6" => of(false).collect::<Value>(),
    };
    addresses.retain(|_, value| value.is_truthy());
    let mut facts = map! { "device" => &interface.name, "active" => interface.active };
    facts.extend(link(interface).into_iter().chain(addresses));
    facts
}

fn link(interface: &Interface) -> Map {
    match interface.loopback {
        true => map! { "mtu" => interface.mtu, "type" => "loopback" },
        false => map! { "macaddress" => &interface.mac, "mtu" => interface.mtu, "type" => "ether" },
    }
}

fn address(address: &Address) -> Map {
    let mut facts =
        map! { "address" => address.ip.to_string(), "prefix" => address.prefix.to_string() };
    facts.extend(match address.ip {
        IpAddr::V4(ip) => {
            let mask = Ipv4Addr::from(!u32::MAX.checked_shr(address.prefix.into()).unwrap_or(0));
            map! { "broadcast" => &address.broadcast, "netmask" => mask.to_string(), "network" => (ip & mask).to_string() }
        }
        IpAddr::V6(_) => map! { "scope" => &address.scope },
    });
    facts
}
