//! What a cluster's own upgrade does to CoreDNS, and the steps to take around it.
