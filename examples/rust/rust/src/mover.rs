use godot::prelude::*;

/// Moves right until it reaches its goal.
#[derive(GodotClass)]
#[class(init, base = Node2D)]
pub struct Mover {
    #[var]
    #[init(val = 60.0)]
    speed: f32,
    #[var]
    #[init(val = 600.0)]
    goal: f32,
    base: Base<Node2D>,
}

#[godot_api]
impl Mover {
    #[signal]
    fn arrived();
}

#[godot_api]
impl INode2D for Mover {
    fn physics_process(&mut self, delta: f32) {
        let x = self.goal.min(self.base().get_position().x + self.speed * delta);
        self.base_mut().set_position(Vector2::new(x, 0.0));
        if x == self.goal {
            self.base_mut().set_physics_process(false);
            self.signals().arrived().emit();
        }
    }
}

#[cfg(test)]
mod tests {
    use gdextest::TestContext;

    use super::*;

    #[gdextest::test]
    async fn moves_one_step_per_physics_frame(ctx: &TestContext) {
        let mover = ctx.add_child(Mover::new_alloc());
        ctx.physics_frames(1).await;
        let start = mover.get_position().x;
        ctx.physics_frames(3).await;
        assert_eq!((mover.get_position().x - start).round(), 3.0);
    }

    /// Ten seconds of game time, without the wait.
    #[gdextest::test(clock = "fixed")]
    async fn arrives_at_its_goal(ctx: &TestContext) {
        let mover = ctx.add_child(Mover::new_alloc());
        ctx.signal(&mover, "arrived").await;
        assert_eq!(mover.get_position().x, 600.0);
    }
}
