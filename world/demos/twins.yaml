name: twins
description: Many look-alikes, told apart only by where they stand and what they stand beside.
robot: {x: 0, y: 0, yaw: 0}
speaker: {x: -1.5, y: 0, yaw: 0}
objects:
  - {id: cube-1, type: cube, color: red, x: 1.8, y: 2.2, size: 0.3}
  - {id: cube-2, type: cube, color: red, x: 2.0, y: -1.9, size: 0.3}
  - {id: cube-3, type: cube, color: red, x: 3.6, y: 0.2, size: 0.3}
  - {id: cube-4, type: cube, color: red, x: 5.4, y: 2.9, size: 0.3}
  - {id: cube-5, type: cube, color: red, x: 5.6, y: -2.6, size: 0.3}
  - {id: cube-6, type: cube, color: red, x: 7.4, y: 0.4, size: 0.3}
  - {id: ball-1, type: ball, color: green, x: 1.9, y: 0.3, size: 0.2}
  - {id: ball-2, type: ball, color: green, x: 3.8, y: -3.2, size: 0.5}
  - {id: ball-3, type: ball, color: green, x: 5.5, y: -0.5, size: 0.2}
  - {id: chair-1, type: chair, color: black, x: 3.6, y: 3.6, size: 0.5, attributes: {facing: left}}
  - {id: chair-2, type: chair, color: black, x: 7.5, y: -1.8, size: 0.5, attributes: {facing: right}}
  - {id: plant, type: plant, color: green, x: 1.6, y: 3.2, size: 0.4}
  - {id: barrel, type: barrel, color: blue, x: 6.5, y: -3.3, size: 0.6}
  - {id: table, type: table, color: brown, x: 6.7, y: 3.3, size: 1.0}
