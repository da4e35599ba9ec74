//! The ids of a manifest's entries. Each is an index in one of its lists.

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The id of the entry at this index in its list.
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                Self::new(index)
            }
        }

        impl From<$name> for usize {
            fn from(id: $name) -> Self {
                id.0 as usize
            }
        }
    };
}

id! {
    /// A sprite of one manifest. Ids change as art is added, so saved games store names.
    SpriteId
}

id! {
    /// A terrain of one manifest. Ids change as art is added, so saved games store names.
    TerrainId
}

id! {
    /// An atlas page: an index in the manifest's `pages`, and in each theme's.
    #[derive(serde::Serialize, serde::Deserialize)]
    PageId
}

id! {
    /// An animation of one manifest. Ids change as art is added, so saved games store names.
    AnimationId
}

id! {
    /// A facing set of one manifest, which is art drawn in several directions. Ids change as art is
    /// added, so saved games store names.
    FacingSetId
}

id! {
    /// A map of one manifest. Ids change as maps are added, so saved games store names.
    MapId
}
