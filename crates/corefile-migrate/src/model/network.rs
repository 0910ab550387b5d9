//! The reverse zones that a network such as `10.0.0.0/17` stands for.

use std::fmt;
use std::net::IpAddr;
use std::ops::RangeInclusive;

use crate::catalog::parse_cidr;

#[derive(Clone, Copy)]
pub struct Network {
    family: Family,
    address: u128,
    mask: u32,
}

/// A zone under `in-addr.arpa` or `ip6.arpa`, as numbers. The zones of one network are neighbours in its order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ReverseZone {
    family: Family,
    labels: u32,
    /// The bits of the address that the labels spell.
    prefix: u128,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Family {
    V4,
    V6,
}

impl Network {
    pub fn parse(text: &str) -> Option<Self> {
        Some(match parse_cidr(text)? {
            (IpAddr::V4(ip), mask) => Self { family: Family::V4, address: ip.to_bits().into(), mask },
            (IpAddr::V6(ip), mask) => Self { family: Family::V6, address: ip.to_bits(), mask },
        })
    }

    pub fn is_ipv6(self) -> bool {
        self.family == Family::V6
    }

    /// The zones that together are exactly the network: several where its mask ends inside a label.
    pub fn zones(self) -> impl ExactSizeIterator<Item = ReverseZone> {
        let first = self.first_zone();
        (0..1_u32 << self.spare_bits())
            .map(move |step| ReverseZone { prefix: first.prefix + u128::from(step), ..first })
    }

    pub fn first_zone(self) -> ReverseZone {
        let zone = self.enclosing_zone(self.mask.div_ceil(self.family.label_bits()));
        ReverseZone { prefix: zone.prefix >> self.spare_bits() << self.spare_bits(), ..zone }
    }

    /// From its first zone to its last.
    pub fn zone_range(self) -> RangeInclusive<ReverseZone> {
        let first = self.first_zone();
        first..=ReverseZone { prefix: first.prefix + ((1 << self.spare_bits()) - 1), ..first }
    }

    /// The one zone that older releases make of it. They count the host bits that fill no label twice.
    pub fn older_zone(self) -> ReverseZone {
        let (address_bits, label_bits) = (self.family.address_bits(), self.family.label_bits());
        let host_bits = address_bits - self.mask;
        let host_labels = (host_bits + host_bits % label_bits) / label_bits;
        self.enclosing_zone(address_bits / label_bits - host_labels)
    }

    /// The bits of its zones' first label that the mask leaves open.
    fn spare_bits(self) -> u32 {
        self.mask.next_multiple_of(self.family.label_bits()) - self.mask
    }

    fn enclosing_zone(self, labels: u32) -> ReverseZone {
        let dropped_bits = self.family.address_bits() - labels * self.family.label_bits();
        ReverseZone { family: self.family, labels, prefix: self.address.checked_shr(dropped_bits).unwrap_or(0) }
    }
}

impl ReverseZone {
    /// Reads a name without its final dot, if it is spelt exactly as a network's zone would be.
    pub fn parse(name: &str) -> Option<Self> {
        let family = [Family::V4, Family::V6].into_iter().find(|family| name.ends_with(family.domain()))?;
        let radix = if family == Family::V4 { 10 } else { 16 };
        let mut zone = Self { family, labels: 0, prefix: 0 };
        for label in name.strip_suffix(family.domain())?.rsplit_terminator('.') {
            zone.labels += 1;
            if zone.labels * family.label_bits() > family.address_bits() {
                return None;
            }
            zone.prefix = zone.prefix << family.label_bits() | u128::from(u8::from_str_radix(label, radix).ok()?);
        }
        (zone.to_string() == name).then_some(zone)
    }
}

impl fmt::Display for ReverseZone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bits = self.family.label_bits();
        for label in 0..self.labels {
            let value = (self.prefix >> (label * bits)) as u32 % (1 << bits);
            match self.family {
                Family::V4 => write!(f, "{value}.")?,
                Family::V6 => write!(f, "{value:x}.")?,
            }
        }
        f.write_str(self.family.domain())
    }
}

impl Family {
    fn address_bits(self) -> u32 {
        if self == Self::V4 { 32 } else { 128 }
    }

    fn label_bits(self) -> u32 {
        if self == Self::V4 { 8 } else { 4 }
    }

    fn domain(self) -> &'static str {
        if self == Self::V4 { "in-addr.arpa" } else { "ip6.arpa" }
    }
}
