//! The playground page and its embed.
