//! Ranges of client addresses.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::catalog::parse_cidr;

#[derive(Clone, Copy, PartialEq)]
pub struct Subnet {
    first: u128,
    /// The bits that its mask leaves open.
    hosts: u128,
    is_ipv4: bool,
}

impl Subnet {
    /// A network, or a single address.
    pub fn parse(text: &str) -> Option<Self> {
        let (address, mask) = parse_cidr(text).or_else(|| Some((text.parse().ok()?, u128::BITS)))?;
        // Go reads a network of IPv4-mapped addresses as one of IPv4.
        let is_mapped = address.to_canonical() != address && mask >= 96;
        let (address, mask) = if is_mapped { (address.to_canonical(), mask - 96) } else { (address, mask) };
        let all = if address.is_ipv4() { u32::MAX.into() } else { u128::MAX };
        let hosts = all.checked_shr(mask).unwrap_or(0);
        Some(Self { first: bits(address) & !hosts, hosts, is_ipv4: address.is_ipv4() })
    }

    pub fn holds(self, address: IpAddr) -> bool {
        let address = address.to_canonical();
        address.is_ipv4() == self.is_ipv4 && bits(address) & !self.hosts == self.first
    }

    pub fn covers(self, other: Self) -> bool {
        self.is_ipv4 == other.is_ipv4 && self.hosts >= other.hosts && other.first & !self.hosts == self.first
    }

    pub fn is_everything(self) -> bool {
        self.is_all_ipv4() || self.hosts == u128::MAX
    }

    pub fn is_all_ipv4(self) -> bool {
        self.is_ipv4 && self.hosts == u32::MAX.into()
    }

    /// Addresses far apart, so that a list which holds them all can be held to cover the network.
    pub fn samples(self) -> [IpAddr; 4] {
        [self.hosts.min(1), self.hosts, self.hosts / 3, self.hosts / 7 * 5].map(|host| match self.is_ipv4 {
            true => Ipv4Addr::from_bits((self.first | host) as u32).into(),
            false => Ipv6Addr::from_bits(self.first | host).into(),
        })
    }
}

fn bits(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    }
}
