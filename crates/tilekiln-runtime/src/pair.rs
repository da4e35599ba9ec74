//! A macro for the small types that are two named integers, and are stored as an array of two.

macro_rules! pair {
    ($(#[$doc:meta])* $name:ident { $(#[$a_doc:meta])* $a:ident, $(#[$b_doc:meta])* $b:ident $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(from = "[i32; 2]", into = "[i32; 2]")]
        pub struct $name {
            $(#[$a_doc])*
            pub $a: i32,
            $(#[$b_doc])*
            pub $b: i32,
        }

        impl $name {
            #[doc = concat!("Creates a value from `", stringify!($a), "` and `", stringify!($b), "`.")]
            pub const fn new($a: i32, $b: i32) -> Self {
                Self { $a, $b }
            }
        }

        impl From<[i32; 2]> for $name {
            fn from([$a, $b]: [i32; 2]) -> Self {
                Self { $a, $b }
            }
        }

        impl From<$name> for [i32; 2] {
            fn from(pair: $name) -> Self {
                [pair.$a, pair.$b]
            }
        }
    };
}

pub(crate) use pair;
