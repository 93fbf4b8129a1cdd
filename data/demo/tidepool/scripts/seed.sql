INSERT INTO tours (name, seats) VALUES ('sunset', 8), ('harbour', 12);
