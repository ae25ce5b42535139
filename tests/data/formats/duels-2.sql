-- Two people in a conflict, with real dice. It has the events and settings that version 2 added.
PRAGMA application_id = 1416590691;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE duels (id INTEGER PRIMARY KEY AUTOINCREMENT, started TEXT NOT NULL, setup TEXT NOT NULL);
INSERT INTO "duels" VALUES(1,'2026-12-29T03:51:53+00:00','{"variant": "conflict", "a": {"name": "Guard", "disposition": 6, "dice": 3, "attack": 3, "defend": 5, "feint": 3, "maneuver": 4, "primes": [], "abilities": {"str": 10, "dex": 10, "con": 10, "int": 10, "wis": 10, "cha": 10}, "yield_at": 0, "effort": "1d6"}, "b": {"name": "Weasel", "disposition": 5, "dice": 3, "attack": 4, "defend": 2, "feint": 5, "maneuver": 3, "primes": [], "abilities": {"str": 10, "dex": 10, "con": 10, "int": 10, "wis": 10, "cha": 10}, "yield_at": 0, "effort": "1d6"}, "rules": {"attacks": "independent", "regroup": 0, "score": "win"}, "seed": 1, "typed": ["a", "b"], "npc": null, "rival": false, "stakes": "the ford"}');
CREATE TABLE events (
        duel INTEGER NOT NULL REFERENCES duels ON DELETE CASCADE, number INTEGER NOT NULL,
        event TEXT NOT NULL, PRIMARY KEY (duel, number));
INSERT INTO "events" VALUES(1,0,'{"kind": "reveal", "habit": 0}');
INSERT INTO "events" VALUES(1,1,'{"kind": "bonus", "side": "a", "amount": 2}');
INSERT INTO "events" VALUES(1,2,'{"kind": "choice", "side": "a", "choice": 0}');
INSERT INTO "events" VALUES(1,3,'{"kind": "choice", "side": "b", "choice": 0}');
INSERT INTO "events" VALUES(1,4,'{"kind": "successes", "side": "a", "count": 0}');
INSERT INTO "events" VALUES(1,5,'{"kind": "correct", "side": "a"}');
INSERT INTO "events" VALUES(1,6,'{"kind": "successes", "side": "a", "count": 1}');
INSERT INTO "events" VALUES(1,7,'{"kind": "successes", "side": "b", "count": 1}');
INSERT INTO "events" VALUES(1,8,'{"kind": "successes", "side": "a", "count": 1}');
INSERT INTO "events" VALUES(1,9,'{"kind": "successes", "side": "b", "count": 1}');
INSERT INTO "events" VALUES(1,10,'{"kind": "successes", "side": "a", "count": 1}');
INSERT INTO "events" VALUES(1,11,'{"kind": "successes", "side": "b", "count": 1}');
CREATE TABLE sightings (
        rival TEXT NOT NULL, player TEXT NOT NULL, duel INTEGER NOT NULL, notes TEXT NOT NULL,
        PRIMARY KEY (rival, player, duel));
CREATE TABLE tokens (
        token TEXT PRIMARY KEY, duel INTEGER REFERENCES duels ON DELETE CASCADE, seat TEXT NOT NULL);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('duels',1);
COMMIT;
