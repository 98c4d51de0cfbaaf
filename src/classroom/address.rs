//! The addresses at which others can reach this machine. Its host name seldom resolves from theirs.

use std::net::IpAddr;

/// Interfaces that lead to containers, virtual machines or a VPN, and not to the room.
const VIRTUAL: [&str; 11] =
    ["docker", "br-", "veth", "virbr", "vmnet", "vbox", "lxc", "tun", "utun", "wg", "tailscale"];

/// For a server that listens on `listening`, the likeliest first.
pub fn reachable(listening: IpAddr) -> Vec<IpAddr> {
    if !listening.is_unspecified() {
        return vec![listening];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    ranked(interfaces.iter().map(|interface| (interface.name.as_str(), interface.ip())), listening)
}

fn ranked<'a>(interfaces: impl Iterator<Item = (&'a str, IpAddr)>, listening: IpAddr) -> Vec<IpAddr> {
    let serves = |address: IpAddr| match address {
        IpAddr::V4(address) => !address.is_loopback(),
        IpAddr::V6(address) => {
            listening.is_ipv6() && !address.is_loopback() && !address.is_unicast_link_local()
        }
    };
    let mut found: Vec<(&str, IpAddr)> = interfaces.filter(|(_, address)| serves(*address)).collect();
    found.sort_by_key(|(name, address)| {
        let is_virtual = VIRTUAL.iter().any(|prefix| name.to_lowercase().starts_with(prefix));
        let is_self_assigned = matches!(address, IpAddr::V4(address) if address.is_link_local());
        (is_virtual, is_self_assigned, address.is_ipv6())
    });
    found.into_iter().map(|(_, address)| address).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rooms_network_comes_before_a_containers() {
        let interfaces = [
            ("lo", "127.0.0.1"),
            ("docker0", "172.17.0.1"),
            ("wlan0", "2001:db8::5"),
            ("wlan0", "192.0.2.7"),
        ];
        let parsed = interfaces.map(|(name, address)| (name, address.parse().unwrap()));
        let found = ranked(parsed.into_iter(), [0, 0, 0, 0].into());
        assert_eq!(found.iter().map(ToString::to_string).collect::<Vec<_>>(), ["192.0.2.7", "172.17.0.1"]);
    }
}
