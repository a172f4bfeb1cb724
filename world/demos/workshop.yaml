name: workshop
description: The robot knows only what its camera has seen, so there are words to teach and things to search for.
perception: camera
robot: {x: 0, y: 0, yaw: 0}
speaker: {x: -0.5, y: -1.5}
objects:
  - {id: cube, type: cube, color: red, x: 2.2, y: 0.9, size: 0.3}
  - {id: sphere, type: sphere, color: blue, x: 2.0, y: -0.8, size: 0.3}
  - {id: cone, type: cone, color: orange, x: 2.6, y: -0.45, size: 0.35}
  - {id: table, type: table, color: brown, x: 4.0, y: 0.5, size: 1.2}
  - {id: drill, type: drill, color: yellow, x: 5.3, y: 0.66, size: 0.3}
  - {id: cylinder, type: cylinder, color: green, x: 0.3, y: 2.6, size: 0.35}
  - {id: hydrant, type: hydrant, color: red, x: -2.4, y: 1.0, size: 0.5}
  - {id: mailbox, type: mailbox, color: blue, x: -2.6, y: -1.2, size: 0.5}
places:
  - {name: entrance, x: 1, y: -2.5, yaw: -1.57}
