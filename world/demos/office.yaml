name: office
description: One floor of a building, with named rooms, doors, people and furniture.
map: maps/office.yaml
robot: {x: 3.5, y: 7, yaw: 0}
speaker: {x: 1.2, y: 7, yaw: 0}
rooms:
  - {name: corridor, names: [hallway], polygon: [[0, 6], [16, 6], [16, 8], [0, 8]]}
  - {name: kitchen, polygon: [[0, 8], [5, 8], [5, 14], [0, 14]]}
  - {name: meeting room, polygon: [[5, 8], [11, 8], [11, 14], [5, 14]]}
  - {name: workshop, polygon: [[11, 8], [16, 8], [16, 14], [11, 14]]}
  - {name: main office, polygon: [[0, 0], [4.5, 0], [4.5, 6], [0, 6]]}
  - {name: guest office, polygon: [[4.5, 0], [9, 0], [9, 6], [4.5, 6]]}
  - {name: lab, polygon: [[9, 0], [16, 0], [16, 6], [9, 6]]}
objects:
  - {id: alice, type: person, names: [alice], x: 1.0, y: 2.3, size: 0.5}
  - {id: omar, type: person, names: [omar], x: 1.2, y: 9.4, size: 0.5}
  - {id: mei, type: person, names: [mei], x: 12.6, y: 2.3, size: 0.5}
  - {id: corridor-plant, type: plant, color: green, x: 15.2, y: 7.0, size: 0.5}
  - {id: fridge, type: fridge, color: white, x: 0.9, y: 13.1, size: 0.7}
  - {id: kitchen-table, type: table, color: white, x: 3.6, y: 12.2, size: 0.9}
  - {id: meeting-table, type: table, color: brown, x: 8.0, y: 12.3, size: 1.4}
  - {id: meeting-chair-1, type: chair, color: blue, x: 6.3, y: 12.3, size: 0.5}
  - {id: meeting-chair-2, type: chair, color: blue, x: 9.7, y: 12.3, size: 0.5}
  - {id: ladder, type: ladder, color: yellow, x: 12.0, y: 13.1, size: 0.6}
  - {id: workshop-box, type: box, color: brown, x: 15.0, y: 9.4, size: 0.6}
  - {id: main-desk, type: desk, color: brown, x: 1.2, y: 1.0, size: 1.0}
  - {id: printer, type: printer, color: grey, x: 0.9, y: 5.0, size: 0.6}
  - {id: guest-desk, type: desk, color: white, x: 5.7, y: 1.0, size: 1.0}
  - {id: guest-chair, type: chair, color: red, x: 5.7, y: 2.3, size: 0.5}
  - {id: lab-table, type: table, color: grey, x: 12.6, y: 1.0, size: 1.0}
  - {id: lab-box, type: box, color: red, x: 15.0, y: 4.9, size: 0.5}
