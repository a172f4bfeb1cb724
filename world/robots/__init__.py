"""One robot interface, with a simulator and a rosbridge client behind it."""
