name: playground
description: Balls and cones, with two blue balls to ask about and a row to count along.
robot: {x: 0, y: 0, yaw: 0}
speaker: {x: -1.5, y: 0, yaw: 0}
objects:
  - {id: blue-ball-1, type: ball, color: blue, x: 1.8, y: 1.2, size: 0.3}
  - {id: blue-ball-2, type: ball, color: blue, x: 4.2, y: -1.7, size: 0.3}
  - {id: red-ball, type: ball, color: red, x: 2.2, y: -0.7, size: 0.3}
  - {id: green-ball, type: ball, color: green, x: 3.9, y: 1.9, size: 0.4}
  - {id: yellow-ball, type: ball, color: yellow, x: 3.7, y: 0.2, size: 0.2}
  - {id: cone-1, type: cone, color: orange, x: 6, y: 2, size: 0.35}
  - {id: cone-2, type: cone, color: orange, x: 6, y: 1, size: 0.35}
  - {id: cone-3, type: cone, color: orange, x: 6, y: 0, size: 0.35}
  - {id: cone-4, type: cone, color: orange, x: 6, y: -1, size: 0.35}
  - {id: cone-5, type: cone, color: orange, x: 6, y: -2, size: 0.35}
  - {id: stray-cone, type: cone, color: yellow, x: 1.6, y: -2.9, size: 0.35}
  - {id: box, type: box, color: brown, x: 3.2, y: -3.1, size: 0.5}
  - {id: table, type: table, color: white, x: 2.5, y: 3.1, size: 1.0}
places:
  - {name: kitchen, x: 0, y: 3, yaw: 1.57}
  - {name: office, x: -0.5, y: -3, yaw: -1.57}
