//! The ids of the entries in a manifest, the file in which a build describes its output. Each id is
//! an index in one of the manifest's lists.
//!
//! A theme is one look for all the sprites, such as night, and has its own list of `pages`.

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
    /// A terrain (an autotiled kind of ground, such as grass) of one manifest. Ids change as art is
    /// added, so saved games store names.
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
    /// A facing set (a character or a prop drawn in several directions) of one manifest. Ids change
    /// as art is added, so saved games store names.
    FacingSetId
}

id! {
    /// A map of one manifest, made in the editor Tiled. Ids change as maps are added, so saved
    /// games store names.
    MapId
}
