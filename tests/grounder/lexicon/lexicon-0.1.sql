BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'lexicon','create_tables','2027-01-02 07:51:24.067449+00:00');
CREATE TABLE changes (  -- the history
    id integer primary key autoincrement,
    summary text not null,
    at text not null, teacher text not null, utterance text not null,
    latest_feedback integer not null,  -- tells the feedback given since from what came before
    undoes integer references changes,
    undone integer not null default 0
);
INSERT INTO "changes" VALUES(1,'"dax" is a kind of its own','2027-01-02T07:51:24+00:00','chat','go to the dax',0,NULL,0);
INSERT INTO "changes" VALUES(2,'"crate" is the kind "cube"; "rojo" is the colour "red"; "bertha" is the name of "o1"; and 3 more','2027-01-02T07:51:24+00:00','command line','',0,NULL,0);
INSERT INTO "changes" VALUES(3,'"wug" may be the kind "cone"; "wug" may be the kind "drill"','2027-01-02T07:51:24+00:00','chat','find the wug',0,NULL,0);
INSERT INTO "changes" VALUES(4,'forgot "crate"','2027-01-02T07:51:24+00:00','','',2,NULL,1);
INSERT INTO "changes" VALUES(5,'undid 4: forgot "crate"','2027-01-02T07:51:24+00:00','','',2,4,0);
INSERT INTO "changes" VALUES(6,'forgot "rojo"','2027-01-02T07:51:24+00:00','','',2,NULL,0);
CREATE TABLE descriptors (  -- a cache of what a recogniser made of each image
    digest text primary key references images,
    name text not null,
    vector blob not null  -- float32
);
INSERT INTO "descriptors" VALUES('05054fe0b4889426b5093cbe52c863cdb716bfab8be1d58fae68aacbc0edcbfa','example',X'9A99193FCDCC4C3F');
CREATE TABLE edits (  -- the rows that each change wrote
    id integer primary key,
    change integer not null references changes,
    table_name text not null,
    row_id integer not null,
    word text not null,  -- or the kind, of a snapshot
    old text, new text  -- JSON, null where there was no row
);
INSERT INTO "edits" VALUES(1,1,'words',1,'dax',NULL,'{"at": "2027-01-02T07:51:24+00:00", "teacher": "chat", "utterance": "go to the dax", "word": "dax", "category": "kind", "meaning": "dax", "site": "", "x": null, "y": null, "yaw": null, "confirmed": 1, "weight": 1.0, "id": 1}');
INSERT INTO "edits" VALUES(2,1,'snapshots',1,'dax',NULL,'{"at": "2027-01-02T07:51:24+00:00", "teacher": "chat", "utterance": "go to the dax", "kind": "dax", "source": "simulator", "digest": "05054fe0b4889426b5093cbe52c863cdb716bfab8be1d58fae68aacbc0edcbfa", "id": 1}');
INSERT INTO "edits" VALUES(3,2,'words',2,'crate',NULL,'{"at": "2027-01-02T07:51:24+00:00", "teacher": "command line", "utterance": "", "word": "crate", "category": "kind", "meaning": "cube", "site": "", "x": null, "y": null, "yaw": null, "confirmed": 1, "weight": 1.0, "id": 2}');
INSERT INTO "edits" VALUES(4,2,'words',3,'rojo',NULL,'{"at": "2027-01-02T07:51:24+00:00", "teacher": "command line", "utterance": "", "word": "rojo", "category": "colour", "meaning": "red", "site": "", "x": null, "y": null, "yaw": null, "confirmed": 1, "weight": 1.0, "id": 3}');
INSERT INTO "edits" VALUES(5,2,'words',4,'bertha',NULL,'{"at": "2027-01-02T07:51:24+00:00", "teacher": "command line", "utterance": "", "word": "bertha", "category": "name", "meaning": "o1", "site": "lab", "x": null, "y": null, "yaw": null, "confirmed": 1, "weight": 1.0, "id": 4}');
INSERT INTO "edits" VALUES(6,2,'words',5,'my desk',NULL,'{"at": "2027-01-02T07:51:24+00:00", "teacher": "command line", "utterance": "", "word": "my desk", "category": "place", "meaning": "", "site": "lab", "x": 4.0, "y": -2.0, "yaw": 1.5, "confirmed": 1, "weight": 1.0, "id": 5}');
INSERT INTO "edits" VALUES(7,2,'words',6,'patrol',NULL,'{"at": "2027-01-02T07:51:24+00:00", "teacher": "command line", "utterance": "", "word": "patrol", "category": "route", "meaning": "go to my desk, then the dax", "site": "", "x": null, "y": null, "yaw": null, "confirmed": 1, "weight": 1.0, "id": 6}');
INSERT INTO "edits" VALUES(8,2,'words',7,'左',NULL,'{"at": "2027-01-02T07:51:24+00:00", "teacher": "command line", "utterance": "", "word": "左", "category": "phrase", "meaning": "left", "site": "", "x": null, "y": null, "yaw": null, "confirmed": 1, "weight": 1.0, "id": 7}');
INSERT INTO "edits" VALUES(9,3,'words',8,'wug',NULL,'{"at": "2027-01-02T07:51:24+00:00", "teacher": "chat", "utterance": "find the wug", "word": "wug", "category": "kind", "meaning": "cone", "site": "", "x": null, "y": null, "yaw": null, "confirmed": 0, "weight": 0.75, "id": 8}');
INSERT INTO "edits" VALUES(10,3,'words',9,'wug',NULL,'{"at": "2027-01-02T07:51:24+00:00", "teacher": "chat", "utterance": "find the wug", "word": "wug", "category": "kind", "meaning": "drill", "site": "", "x": null, "y": null, "yaw": null, "confirmed": 0, "weight": 0.25, "id": 9}');
INSERT INTO "edits" VALUES(11,4,'words',2,'crate','{"id": 2, "word": "crate", "category": "kind", "meaning": "cube", "site": "", "x": null, "y": null, "yaw": null, "confirmed": 1, "weight": 1.0, "at": "2027-01-02T07:51:24+00:00", "teacher": "command line", "utterance": ""}',NULL);
INSERT INTO "edits" VALUES(12,5,'words',2,'crate',NULL,'{"at": "2027-01-02T07:51:24+00:00", "teacher": "command line", "utterance": "", "id": 2, "word": "crate", "category": "kind", "meaning": "cube", "site": "", "x": null, "y": null, "yaw": null, "confirmed": 1, "weight": 1.0}');
INSERT INTO "edits" VALUES(13,6,'words',3,'rojo','{"id": 3, "word": "rojo", "category": "colour", "meaning": "red", "site": "", "x": null, "y": null, "yaw": null, "confirmed": 1, "weight": 1.0, "at": "2027-01-02T07:51:24+00:00", "teacher": "command line", "utterance": ""}',NULL);
CREATE TABLE feedback (  -- each time that someone confirmed or denied a word's meaning
    id integer primary key autoincrement,
    word text not null,
    meaning text not null,
    verdict text not null check (verdict in ('confirmed', 'denied')),
    at text not null, teacher text not null, utterance text not null
);
INSERT INTO "feedback" VALUES(1,'ball','sphere','confirmed','2027-01-02T07:51:24+00:00','chat','the far one');
INSERT INTO "feedback" VALUES(2,'wug','cube','denied','2027-01-02T07:51:24+00:00','chat','no, that''s a box');
CREATE TABLE images (  -- kept after their snapshots go, so that undo can bring those back
    digest text primary key,  -- SHA-256
    image blob not null  -- PNG or JPEG
);
INSERT INTO "images" VALUES('05054fe0b4889426b5093cbe52c863cdb716bfab8be1d58fae68aacbc0edcbfa',X'89504E470D0A1A0A0000000D4948445200000002000000020802000000FDD49A730000001649444154081D634C4E4E666060604C4E4E666060000013DC0255F29FCA390000000049454E44AE426082');
CREATE TABLE objects (  -- what the camera has seen at each site
    site text not null,
    id text not null,
    kind text,  -- null if it was not recognised
    x real not null, y real not null, colour text, size real, z real,
    names text not null, attributes text not null,  -- JSON
    lookalikes text,
    primary key (site, id)
);
INSERT INTO "objects" VALUES('lab','o1','dax',1.0,2.0,'red',0.3,0.15,'["bertha"]','[["lid", "open"]]',NULL);
CREATE TABLE snapshots (  -- what each kind looks like
    id integer primary key autoincrement,
    kind text not null,
    source text not null,  -- simulator, camera or photo
    digest text not null references images,
    at text not null, teacher text not null, utterance text not null
);
INSERT INTO "snapshots" VALUES(1,'dax','simulator','05054fe0b4889426b5093cbe52c863cdb716bfab8be1d58fae68aacbc0edcbfa','2027-01-02T07:51:24+00:00','chat','go to the dax');
CREATE TABLE words (  -- one meaning of one word
    id integer primary key autoincrement,
    word text not null,
    category text not null check (category in ('kind', 'colour', 'name', 'place', 'route', 'phrase')),
    meaning text not null default '',  -- a kind, a colour, an object's id, a command or other words
    site text not null default '',  -- the map or world that a name or place belongs to
    x real, y real, yaw real,  -- of a place, in metres and radians
    confirmed integer not null default 1,  -- 0 is a guess, which may have rivals
    weight real not null default 1,  -- a guess's share of the belief
    at text not null default '', teacher text not null default '', utterance text not null default '',
    unique (word, site, category, meaning)
);
INSERT INTO "words" VALUES(1,'dax','kind','dax','',NULL,NULL,NULL,1,1.0,'2027-01-02T07:51:24+00:00','chat','go to the dax');
INSERT INTO "words" VALUES(2,'crate','kind','cube','',NULL,NULL,NULL,1,1.0,'2027-01-02T07:51:24+00:00','command line','');
INSERT INTO "words" VALUES(4,'bertha','name','o1','lab',NULL,NULL,NULL,1,1.0,'2027-01-02T07:51:24+00:00','command line','');
INSERT INTO "words" VALUES(5,'my desk','place','','lab',4.0,-2.0,1.5,1,1.0,'2027-01-02T07:51:24+00:00','command line','');
INSERT INTO "words" VALUES(6,'patrol','route','go to my desk, then the dax','',NULL,NULL,NULL,1,1.0,'2027-01-02T07:51:24+00:00','command line','');
INSERT INTO "words" VALUES(7,'左','phrase','left','',NULL,NULL,NULL,1,1.0,'2027-01-02T07:51:24+00:00','command line','');
INSERT INTO "words" VALUES(8,'wug','kind','cone','',NULL,NULL,NULL,0,0.75,'2027-01-02T07:51:24+00:00','chat','find the wug');
INSERT INTO "words" VALUES(9,'wug','kind','drill','',NULL,NULL,NULL,0,0.25,'2027-01-02T07:51:24+00:00','chat','find the wug');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX words_by_meaning on words (meaning, category, word);
CREATE INDEX feedback_by_word on feedback (word, meaning, verdict);
CREATE INDEX snapshots_by_kind on snapshots (kind, source);
CREATE INDEX edits_by_change on edits (change);
CREATE INDEX edits_by_word on edits (word)
;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('changes',6);
INSERT INTO "sqlite_sequence" VALUES('words',9);
INSERT INTO "sqlite_sequence" VALUES('snapshots',1);
INSERT INTO "sqlite_sequence" VALUES('feedback',2);
COMMIT;
