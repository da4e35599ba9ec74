//! Plays a game through the messages that a window would send.

use std::time::Duration;

use bevy::ecs::query::QueryFilter;
use bevy::ecs::system::RunSystemOnce;
use bevy::input::ButtonState::{self, Pressed, Released};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::MouseButtonInput;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::PrimaryWindow;
use bevy_tilekiln::Hit;
use bevy_tilekiln::prelude::*;

use crate::stage::Stage;

impl Stage {
    pub fn all<F: QueryFilter>(&mut self) -> Vec<Entity> {
        let world = self.app.world_mut();
        world.query_filtered::<Entity, F>().iter(world).collect()
    }

    #[track_caller]
    pub fn only<F: QueryFilter>(&mut self) -> Entity {
        let [entity] = self.all::<F>()[..] else { panic!("there is not exactly one") };
        entity
    }

    fn window(&mut self) -> Entity {
        let known = self.all::<With<PrimaryWindow>>().pop();
        known.unwrap_or_else(|| self.app.world_mut().spawn((Window::default(), PrimaryWindow)).id())
    }

    /// Where a place on a map is in the picture.
    pub fn pixel_of(&mut self, map: Option<Entity>, at: impl Into<Position>) -> Vec2 {
        let (at, world) = (at.into(), self.app.world_mut());
        let point =
            world.run_system_once(move |scenes: Scenes| scenes.to_world(map, at)).unwrap().unwrap();
        let (camera, transform) =
            world.query::<(&Camera, &GlobalTransform)>().single(world).unwrap();
        camera.world_to_viewport(transform, point.extend(0.0)).unwrap()
    }

    /// Moves the mouse to where a place on a map is shown, and returns what it is over.
    pub fn point_at(&mut self, map: Option<Entity>, at: impl Into<Position>) -> Hit {
        let (pixel, window) = (self.pixel_of(map, at), self.window());
        self.app
            .world_mut()
            .get_mut::<Window>(window)
            .unwrap()
            .set_cursor_position(Some(pixel + 0.5));
        self.app.update();
        self.app.world().resource::<Hovered>().expect("the place is in view")
    }

    pub fn button(&mut self, button: MouseButton, state: ButtonState) {
        let window = self.window();
        self.app.world_mut().write_message(MouseButtonInput { button, state, window });
        self.app.update();
    }

    pub fn click(&mut self, map: Option<Entity>, at: impl Into<Position>) {
        self.point_at(map, at);
        [Pressed, Released].into_iter().for_each(|state| self.button(MouseButton::Left, state));
    }

    pub fn key(&mut self, key_code: KeyCode, state: ButtonState) {
        let (window, logical_key) = (self.window(), Key::Dead(None));
        let input =
            KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window };
        self.app.world_mut().write_message(input);
        self.app.update();
    }

    pub fn tap(&mut self, key: KeyCode) {
        [Pressed, Released].into_iter().for_each(|state| self.key(key, state));
    }

    /// Lets time pass, in frames of a tenth of a second.
    pub fn wait(&mut self, frames: usize) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
        (0..frames).for_each(|_| self.app.update());
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    }
}
