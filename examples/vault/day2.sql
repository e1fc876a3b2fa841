TRUNCATE stage.shipments;
INSERT INTO stage.shipments VALUES
  (1,    'rail', 12500, 'sent'),   -- a changed attribute
  (2,    'rail',   800, 'packed'), -- a moved relationship
  (3,    'road',  4000, 'packed'), -- a duplicate key whose rows disagree: both are rejected
  (3,    'road',  4400, 'packed'),
  (NULL, 'road',   300, 'packed'); -- no key: rejected
