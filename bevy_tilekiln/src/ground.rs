//! Draws the ground, the tiles and hills under all other sprites, as meshes. It is divided into chunks,
//! which are squares of cells. Only the chunks in view have meshes, and only those that change are
//! rebuilt.
//!
//! A stratum is a step in the ground's draw order: a layer of the map, and a pass within that
//! layer. Passes order the terrains that lie over one another, such as grass over sand.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tilekiln_runtime::scene::{Frame, GroundSprite, Shown};
use tilekiln_runtime::{Chunk, Drawn};

use crate::Art;
use crate::sprites::{colour, place, z_of};

/// The `z` of the mesh that is furthest back. It is just inside the range that a 2D camera sees.
const FIRST_Z: f32 = -999.0;
/// The difference in `z` between one mesh and the next.
const Z_STEP: f32 = 1.0 / 256.0;

/// One mesh: a run of a chunk's sprites that have the same stratum and the same atlas page.
struct Batch {
    entity: Entity,
    mesh: Handle<Mesh>,
    stratum: [u32; 2],
}

/// The meshes of each chunk in view, in draw order.
#[derive(Default)]
pub struct Batches(HashMap<Chunk, Vec<Batch>>);

impl Batches {
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.0.values().flatten().map(|batch| batch.entity)
    }
}

#[derive(SystemParam)]
pub struct GroundMeshes<'w, 's> {
    meshes: ResMut<'w, Assets<Mesh>>,
    commands: Commands<'w, 's>,
}

impl GroundMeshes<'_, '_> {
    /// Despawns the meshes of the chunks that have left the view, and builds meshes for the chunks
    /// that have come into view or have changed. Tells whether it built any.
    pub fn update(&mut self, batches: &mut Batches, frame: Frame, art: &Art) -> bool {
        for (_, gone) in
            batches.0.extract_if(|chunk, _| frame.chunks().all(|shown| shown != *chunk))
        {
            gone.into_iter().for_each(|batch| self.commands.entity(batch.entity).try_despawn());
        }
        let mut has_changed = false;
        for (chunk, sprites) in frame.changed_chunks() {
            self.rebuild(batches.0.entry(chunk).or_default(), sprites, art);
            has_changed = true;
        }
        has_changed
    }

    /// The components that draw a thing as a mesh of its own. A part of a hill needs that, as a
    /// `Sprite` can be neither cut nor sheared.
    pub fn components(
        &mut self,
        shown: &Shown,
        placement: GlobalTransform,
        art: &Art,
    ) -> impl Bundle + use<> {
        let page = usize::from(art.sprites[shown.drawn.sprite].page);
        (
            Mesh2d(self.meshes.add(mesh([shown.drawn].into_iter(), art))),
            MeshMaterial2d(art.materials[page].clone()),
            place(Transform::from_xyz(0.0, 0.0, z_of(shown.depth)), placement),
            NoFrustumCulling,
        )
    }

    /// Replaces the meshes of a chunk. Its old entities and mesh handles are used again as far as
    /// they go. A new mesh is not drawn until `place` has given it its `Mesh2d`.
    fn rebuild(&mut self, batches: &mut Vec<Batch>, sprites: &[GroundSprite], art: &Art) {
        let page = |sprite: &GroundSprite| usize::from(art.sprites[sprite.drawn.sprite].page);
        let mut old = std::mem::take(batches).into_iter();
        for run in sprites.chunk_by(|a, b| (a.stratum, page(a)) == (b.stratum, page(b))) {
            let (entity, handle) = match old.next() {
                Some(batch) => (batch.entity, batch.mesh),
                None => (self.commands.spawn(NoFrustumCulling).id(), self.meshes.reserve_handle()),
            };
            self.meshes
                .insert(&handle, mesh(run.iter().map(|sprite| sprite.drawn), art))
                .expect("a handle that is held keeps its place");
            let material = MeshMaterial2d(art.materials[page(&run[0])].clone());
            self.commands.entity(entity).try_insert(material);
            batches.push(Batch { entity, mesh: handle, stratum: run[0].stratum });
        }
        old.for_each(|batch| self.commands.entity(batch.entity).try_despawn());
    }

    /// Gives every mesh its transform. Their `z` goes by stratum, then by chunk from back to front, then by its order in
    /// the chunk.
    pub fn place(&mut self, batches: &Batches, placement: GlobalTransform) {
        let meshes = batches.0.iter().flat_map(|(chunk, batches)| {
            batches.iter().enumerate().map(|(index, batch)| {
                (batch.stratum, chunk.x + chunk.y, chunk.x, index, batch.entity, &batch.mesh)
            })
        });
        let mut meshes = Vec::from_iter(meshes);
        meshes.sort_unstable();
        for (rank, (.., entity, mesh)) in meshes.into_iter().enumerate() {
            let transform = Transform::from_xyz(0.0, 0.0, FIRST_Z + rank as f32 * Z_STEP);
            // Bevy sorts a mesh by the `z` that it had when its `Mesh2d` was last changed, so that
            // component is inserted again.
            self.commands
                .entity(entity)
                .try_insert((place(transform, placement), Mesh2d(mesh.clone())));
        }
    }
}

/// Builds a mesh with two triangles for each sprite.
fn mesh(sprites: impl Iterator<Item = Drawn>, art: &Art) -> Mesh {
    let (mut positions, mut uvs, mut colours) = (Vec::new(), Vec::new(), Vec::new());
    for drawn in sprites {
        let page = art.pages[usize::from(art.sprites[drawn.sprite].page)].size;
        // The corners come clockwise from the top left, in pixels whose y points down, unlike
        // Bevy's. `on_page` is in pixels of the atlas page at its original size, even if a scaled
        // copy is loaded.
        for ([x, y], on_page) in drawn.vertices(art) {
            positions.push([x, -y, 0.0]);
            uvs.push([on_page.x as f32 / page.width as f32, on_page.y as f32 / page.height as f32]);
            colours.push(colour(drawn.style.tint).to_linear().to_f32_array());
        }
    }
    let indices = (0..positions.len() as u32 / 4)
        .flat_map(|quad| [0, 2, 1, 0, 3, 2].map(|corner| 4 * quad + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_inserted_indices(Indices::U32(indices.collect()))
}
