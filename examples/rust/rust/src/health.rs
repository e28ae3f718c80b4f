use godot::prelude::*;

/// Hit points that announce when they run out.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct Health {
    #[var]
    #[init(val = 100)]
    points: i32,
    base: Base<Node>,
}

#[godot_api]
impl Health {
    #[signal]
    fn died(overkill: i32);

    #[func]
    fn damage(&mut self, amount: i32) {
        if amount < 0 {
            godot_error!("damage must not be negative: {amount}");
            return;
        }
        let (before, overkill) = (self.points, amount - self.points);
        self.points = (before - amount).max(0);
        if before > 0 && self.points == 0 {
            self.signals().died().emit(overkill);
        }
    }
}

#[cfg(test)]
mod tests {
    use gdextest::TestContext;

    use super::*;

    #[gdextest::test]
    #[case(30, 70)]
    #[case::overkill(250, 0)]
    fn damage_lowers_points(ctx: &TestContext, amount: i32, left: i32) {
        let mut health = ctx.auto_free(Health::new_alloc());
        health.bind_mut().damage(amount);
        assert_eq!(health.bind().points, left);
    }

    #[gdextest::test]
    fn death_is_announced_once(ctx: &TestContext) {
        let mut health = ctx.auto_free(Health::new_alloc());
        let died = ctx.record(&health, "died");
        health.bind_mut().damage(120);
        health.bind_mut().damage(5);
        assert_eq!(died.emissions(), [[20.to_variant()]]);
    }

    #[gdextest::test]
    fn negative_damage_is_refused(ctx: &TestContext) {
        let mut health = ctx.auto_free(Health::new_alloc());
        ctx.expect_error("must not be negative");
        health.bind_mut().damage(-1);
        assert_eq!(health.bind().points, 100);
    }

    #[gdextest::test]
    fn the_player_scene_starts_weaker(ctx: &TestContext) -> Result<(), godot::meta::error::IoError> {
        let player = ctx.add_child(try_load::<PackedScene>("res://player.tscn")?.instantiate_as::<Node>());
        assert_eq!(player.get_node_as::<Health>("Health").bind().points, 80);
        Ok(())
    }
}
