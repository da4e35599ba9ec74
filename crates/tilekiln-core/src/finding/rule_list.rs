//! The list of all rules, from which both the `Rule` enum and the table of checks are generated.

/// Calls the macro `$callback` with the list of rules. Add a new rule at the end, since
/// `tilekiln explain` lists the rules in this order. Each line has:
///
/// 1. The rule's variant, its name and its default severity level.
/// 2. The rule's rank. The findings of one file are shown from the lowest rank to the highest.
/// 3. The file stem of the rule's module, and of its text for users in `explanations/`.
/// 4. The crates that have that module in `src/rules`, with `check` first. A rule belongs in the
///    crate of the stage that can detect the problem.
#[macro_export]
macro_rules! for_each_rule {
    ($callback:ident) => {
        $callback! {
            BaseOffGrid "base-off-grid" Error 10 base_off_grid [check],
            CanvasOffGrid "canvas-off-grid" Error 40 canvas_off_grid [check],
            AnchorOffCentre "anchor-off-centre" Error 50 anchor_off_centre [check],
            BaseMissing "base-missing" Error 30 base_missing [check],
            ThemeGeometry "theme-geometry" Error 240 theme_geometry [check import],
            ThemeOrphan "theme-orphan" Error 320 theme_orphan [import],
            TerrainSize "terrain-size" Error 130 terrain_size [import],
            OcclusionOverCap "occlusion-over-cap" Error 490 occlusion_over_cap [check],
            NameCollision "name-collision" Error 250 name_collision [check import],
            UnreadableImage "unreadable-image" Error 260 unreadable_image [import],
            SpriteTooLarge "sprite-too-large" Error 210 sprite_too_large [check import],
            SliceSize "slice-size" Error 200 slice_size [check import],
            BaseSuspect "base-suspect" Warn 90 base_suspect [check],
            BaseOverhang "base-overhang" Warn 100 base_overhang [check],
            BlockHeightMismatch "block-height-mismatch" Warn 110 block_height_mismatch [check],
            OddWidth "odd-width" Warn 120 odd_width [check],
            TerrainSeam "terrain-seam" Warn 140 terrain_seam [check],
            UnsupportedFormat "unsupported-format" Warn 330 unsupported_format [import],
            UnusedMatch "unused-match" Warn 340 unused_match [import],
            BrokenReference "broken-reference" Error 370 broken_reference [import],
            ExportRefused "export-refused" Error 500 export_refused [export],
            ReservedName "reserved-name" Warn 510 reserved_name [export],
            UnusedKey "unused-key" Warn 350 unused_key [import],
            UnusedToken "unused-token" Warn 360 unused_token [check],
            UnreadableRegions "unreadable-regions" Error 270 unreadable_regions [import],
            IncompleteSet "incomplete-set" Warn 280 incomplete_set [import],
            FrameTimes "frame-times" Error 290 frame_times [import],
            AmbiguousPivot "ambiguous-pivot" Warn 300 ambiguous_pivot [import],
            ColourSpace "colour-space" Warn 310 colour_space [import],
            PieceMissing "piece-missing" Error 150 piece_missing [check import],
            PieceBlank "piece-blank" Error 160 piece_blank [check],
            PieceOffBase "piece-off-base" Error 170 piece_off_base [check],
            PieceInWrongSlot "piece-in-wrong-slot" Error 180 piece_in_wrong_slot [check],
            EdgeMismatch "edge-mismatch" Warn 190 edge_mismatch [check],
            ArtMoved "art-moved" Error 20 art_moved [check],
            ArtUnaccepted "art-unaccepted" Warn 520 art_unaccepted [check],
            AxisOffAnchor "axis-off-anchor" Warn 70 axis_off_anchor [check],
            FrameJump "frame-jump" Warn 80 frame_jump [check],
            AnchorOffArt "anchor-off-art" Warn 60 anchor_off_art [check],
            UnreadableMap "unreadable-map" Error 380 unreadable_map [import],
            UnsupportedMap "unsupported-map" Error 390 unsupported_map [import],
            MapFeatureIgnored "map-feature-ignored" Warn 400 map_feature_ignored [import],
            MapGrid "map-grid" Error 410 map_grid [import],
            MissingTile "missing-tile" Error 420 missing_tile [import],
            TilesetMismatch "tileset-mismatch" Error 430 tileset_mismatch [import],
            FootprintOverlap "footprint-overlap" Error 440 footprint_overlap [check],
            IdCollision "id-collision" Error 450 id_collision [import],
            IdInDoubt "id-in-doubt" Error 460 id_in_doubt [import],
            IdUnaccepted "id-unaccepted" Warn 480 id_unaccepted [import],
            MapIdUnaccepted "map-id-unaccepted" Error 470 map_id_unaccepted [import],
            ChannelSize "channel-size" Error 230 channel_size [import],
            FaintPixels "faint-pixels" Warn 220 faint_pixels [check],
            SheetFeatureIgnored "sheet-feature-ignored" Warn 275 sheet_feature_ignored [import],
            SlopeMismatch "slope-mismatch" Error 185 slope_mismatch [check],
            GroundGap "ground-gap" Error 135 ground_gap [check],
        }
    };
}
