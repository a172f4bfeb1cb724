# Coloured and numbered rooms, long names, and things with attributes. Only the labels matter.
rooms:
  - {name: room 11, color: blue, polygon: [[-2, -2], [2, -2], [2, 2], [-2, 2]]}
  - {name: room 12, color: green, polygon: [[2, -2], [6, -2], [6, 2], [2, 2]]}
  - {name: ward, color: purple, polygon: [[6, -2], [10, -2], [10, 2], [6, 2]]}
places:
  - {name: Elm Street Pharmacy, x: 1, y: 1}
  - {name: Elm Street Bakery, x: 1, y: -1}
  - {name: waypoint 1, x: -1, y: 1}
objects:
  - {type: person, x: 3, y: 1, attributes: {gender: female, pose: sitting}}
  - {type: chair, color: blue, x: 4, y: 1, attributes: {facing: left, material: wood}}
