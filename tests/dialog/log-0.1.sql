BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'log','create_tables','2027-01-03 01:56:26.929105+00:00');
CREATE TABLE conversations (
    id integer primary key autoincrement,
    at text not null,
    participant text not null,
    options text not null,  -- JSON
    world text not null references states,
    entries text not null references states  -- the learned words at its start
);
INSERT INTO "conversations" VALUES(1,'2027-01-03T01:56:26+00:00','Zoë','{"robot": "sim", "perception": [], "may_ask": true}','5e5335e8c0289bd83497730cafd0c325995de37da05f82b0f1c1ee2b06a17f0f','037eb137523a717ccf5c363446e58703b02a00334ac66829f3218804ca2721a3');
INSERT INTO "conversations" VALUES(2,'2027-01-03T01:56:27+00:00','','{"robot": "sim", "perception": [], "may_ask": false}','5e5335e8c0289bd83497730cafd0c325995de37da05f82b0f1c1ee2b06a17f0f','037eb137523a717ccf5c363446e58703b02a00334ac66829f3218804ca2721a3');
CREATE TABLE states (  -- worlds and lexicons as JSON, each stored once
    digest text primary key,
    data text not null
);
INSERT INTO "states" VALUES('5e5335e8c0289bd83497730cafd0c325995de37da05f82b0f1c1ee2b06a17f0f','{"name": null, "map": null, "perception": [], "robot": {"x": 0.0, "y": 0.0, "yaw": 0.0}, "speaker": null, "objects": [{"id": "o1", "type": "cone", "color": "red", "x": 2.0, "y": 1.0, "z": null, "size": null, "names": [], "attributes": {}}, {"id": "o2", "type": "cone", "color": "red", "x": 4.0, "y": -1.0, "z": null, "size": null, "names": [], "attributes": {}}, {"id": "o3", "type": "box", "color": null, "x": 3.0, "y": 3.0, "z": null, "size": null, "names": [], "attributes": {}}], "places": []}');
INSERT INTO "states" VALUES('037eb137523a717ccf5c363446e58703b02a00334ac66829f3218804ca2721a3','[["kiste", "kind", "cube", "", null, true, 1.0]]');
CREATE TABLE turns (
    conversation integer not null references conversations,
    turn integer not null,
    at text not null,
    text text not null,
    readings text, candidates text,  -- JSON, like the other columns that hold more than one value
    decision text not null,
    reply text not null,
    actions text, pose text, timings text, not_understood text,
    outcome text, visited text, end_pose text,  -- null until the robot comes to rest
    primary key (conversation, turn)
);
INSERT INTO "turns" VALUES(1,1,'2027-01-03T01:56:26+00:00','go to the cone','["2.0 (CLAUSE (COMMAND (MOTION (MOTION (VERB go)) (MOTION_PART (TO to) (NP (DEFINITE (DET the) (MODIFIED (NOM (KIND cone)))))))))"]','[{"id": "o1", "p": 0.4991}, {"id": "o2", "p": 0.4991}]','ask','Do you mean the nearest red cone or the farthest red cone?','[]','{"x": 0.0, "y": 0.0, "yaw": 0.0}','{"decide": 102.92}','[]',NULL,NULL,NULL);
INSERT INTO "turns" VALUES(1,2,'2027-01-03T01:56:26+00:00','the far one','["2.5 (CLAUSE (NP (DEFINITE (DET the) (MODIFIED (NOM (ADJECTIVE (POSITION (DISTANT far))) (NOM one))))))"]','[{"id": "o2", "p": 0.9966}]','act','I''ll go to the farthest red cone.','[{"action": "go_to", "target": "o2"}]','{"x": 0.0, "y": 0.0, "yaw": 0.0}','{"decide": 1.994}','[]','arrived','["o2"]','{"x": 3.369407374905534, "y": -0.8423518437263835, "yaw": -0.24497866312686414}');
INSERT INTO "turns" VALUES(1,3,'2027-01-03T01:56:26+00:00','go to the kiste zorbly','["8.0 (CLAUSE (COMMAND (MOTION (MOTION (VERB go)) (MOTION_PART (TO to) (NP (DEFINITE (DET the) (MODIFIED (NOM (KIND kiste))))))))) (GAP zorbly)"]','[{"id": "o3", "p": 0.7973}]','ask','I didn''t understand "zorbly". Shall I go to the box?','[]','{"x": 3.369407374905534, "y": -0.8423518437263835, "yaw": -0.24497866312686414}','{"decide": 121.525}','["zorbly"]',NULL,NULL,NULL);
INSERT INTO "turns" VALUES(2,1,'2027-01-03T01:56:27+00:00','turn left','["2.0 (CLAUSE (COMMAND (MOTION (MOTION (VERB turn)) (MOTION_PART (TURN_PART (WAY left))))))"]','[]','act','I''ll turn left 90 degrees.','[{"action": "turn", "degrees": 90}]','{"x": 0.0, "y": 0.0, "yaw": 0.0}','{"decide": 88.405}','[]','arrived','[]','{"x": 0.0, "y": 0.0, "yaw": 1.5707963267948966}');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('conversations',2);
COMMIT;
