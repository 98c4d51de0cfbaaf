//! The addresses at which others can reach this machine. Its host name seldom resolves from theirs.

use std::net::IpAddr;

/// How the names begin of interfaces that lead to containers, virtual machines or a VPN, and not to the room.
const VIRTUAL_PREFIXES: [&str; 11] =
    ["docker", "br-", "veth", "virbr", "vmnet", "vbox", "lxc", "tun", "utun", "wg", "tailscale"];

/// For a server that listens on `listening`, the likeliest first.
pub fn reachable(listening: IpAddr) -> Vec<IpAddr> {
    if !listening.is_unspecified() {
        return vec![listening];
    }
    let mut interfaces = Vec::new();
    for found in if_addrs::get_if_addrs().unwrap_or_default() {
        interfaces.push(Interface { address: found.ip(), name: found.name });
    }
    ranked(interfaces, listening)
}

fn ranked(mut interfaces: Vec<Interface>, listening: IpAddr) -> Vec<IpAddr> {
    interfaces.retain(|interface| interface.leads_to(listening));
    interfaces.sort_by_key(|interface| {
        (interface.is_virtual(), interface.is_self_assigned(), interface.address.is_ipv6())
    });
    interfaces.iter().map(|interface| interface.address).collect()
}

struct Interface {
    name: String,
    address: IpAddr,
}

impl Interface {
    /// Whether another machine could come this way to a server on the wildcard address `listening`.
    fn leads_to(&self, listening: IpAddr) -> bool {
        match self.address {
            IpAddr::V4(address) => !address.is_loopback(),
            IpAddr::V6(address) => {
                listening.is_ipv6() && !address.is_loopback() && !address.is_unicast_link_local()
            }
        }
    }

    fn is_virtual(&self) -> bool {
        let name = self.name.to_lowercase();
        VIRTUAL_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    }

    /// What a machine takes when no router gives it an address.
    fn is_self_assigned(&self) -> bool {
        matches!(self.address, IpAddr::V4(address) if address.is_link_local())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranked_for(listening: &str) -> Vec<String> {
        let interfaces = [
            ("lo", "127.0.0.1"),
            ("docker0", "172.17.0.1"),
            ("wlan0", "2001:db8::5"),
            ("wlan0", "192.0.2.7"),
        ]
        .map(|(name, address)| Interface { name: name.into(), address: address.parse().unwrap() });
        ranked(interfaces.into(), listening.parse().unwrap()).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn the_rooms_network_comes_before_a_containers() {
        assert_eq!(ranked_for("0.0.0.0"), ["192.0.2.7", "172.17.0.1"]);
    }

    #[test]
    fn a_server_on_ipv6_lists_that_after_ipv4() {
        assert_eq!(ranked_for("::"), ["192.0.2.7", "2001:db8::5", "172.17.0.1"]);
    }
}
