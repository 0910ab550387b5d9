//! Reads durations, addresses and names as Go's standard library does.

use std::net::IpAddr;

/// Go's `time.ParseDuration`, in nanoseconds.
pub fn parse_duration(word: &str) -> Option<i64> {
    let mut rest = word.strip_prefix(['-', '+']).unwrap_or(word);
    if rest == "0" {
        return Some(0);
    }
    let mut total = None;
    while !rest.is_empty() {
        let numeric = |c: char| c.is_ascii_digit() || c == '.';
        let (amount, after) = rest.split_at(rest.find(|c| !numeric(c))?);
        let (unit, after) = after.split_at(after.find(numeric).unwrap_or(after.len()));
        let mut scale: i64 = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        let (whole, fraction) = decimal(amount)?;
        let mut value = whole.checked_mul(scale)?;
        for digit in fraction.bytes() {
            scale /= 10;
            value = value.checked_add(i64::from(digit - b'0') * scale)?;
        }
        total = Some(value.checked_add(total.unwrap_or(0))?);
        rest = after;
    }
    total.map(|total| if word.starts_with('-') { -total } else { total })
}

/// Go's `net.SplitHostPort`.
pub fn split_host_port(word: &str) -> Option<(&str, &str)> {
    let (host, port) = word.rsplit_once(':')?;
    match host.strip_prefix('[') {
        Some(bracketed) => Some((bracketed.strip_suffix(']')?, port)),
        None => (!host.contains([':', ']']) && !port.contains(['[', ']'])).then_some((host, port)),
    }
}

pub fn parse_cidr(word: &str) -> Option<(IpAddr, u32)> {
    let (ip, bits) = word.split_once('/')?;
    let (ip, bits) = (ip.parse::<IpAddr>().ok()?, digits(bits, 10)?);
    (bits <= if ip.is_ipv4() { 32 } else { 128 }).then_some((ip, bits as u32))
}

/// As loose as CoreDNS: any bytes, in labels that are neither empty nor too long.
pub fn is_domain_name(name: &str) -> bool {
    let labels = name.strip_suffix('.').unwrap_or(name);
    name == "."
        || labels.len() < 255
            && labels.as_bytes().split(|&byte| byte == b'.').all(|label| (1..64).contains(&label.len()))
}

pub fn is_host_name(name: &str) -> bool {
    let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    let dashed = name.split('.').any(|label| label.starts_with('-') || label.ends_with('-'));
    plain && !dashed && is_domain_name(name) && name.contains(char::is_alphabetic)
}

pub fn is_ip(word: &str) -> bool {
    word.parse::<IpAddr>().is_ok()
}

pub fn is_padded_ip(word: &str) -> bool {
    let is_octet = |part| digits(part, 10).is_some_and(|value| value < 256);
    word.split('.').count() == 4 && word.split('.').all(is_octet) && !is_ip(word)
}

pub fn host_of(word: &str) -> &str {
    split_host_port(word).map_or(word, |(host, _)| host)
}

pub fn digits(word: &str, radix: u32) -> Option<i64> {
    if word.starts_with(['+', '-']) {
        return None;
    }
    i64::from_str_radix(word, radix).ok()
}

/// The whole part and the digits of the fraction.
fn decimal(word: &str) -> Option<(i64, &str)> {
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    let whole = if whole.is_empty() && !fraction.is_empty() { 0 } else { digits(whole, 10)? };
    fraction.bytes().all(|byte| byte.is_ascii_digit()).then_some((whole, fraction))
}
