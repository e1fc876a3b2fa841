TRUNCATE stage.carriers, stage.shipments;
INSERT INTO stage.carriers VALUES ('RAIL', 'Rail Freight'), ('ROAD', 'Road Haulage');
INSERT INTO stage.shipments VALUES
  (1, 'rail', 12500, 'packed'),
  (2, 'road',   800, 'packed'),
  (2, 'road',   800, 'packed'); -- sent twice, but alike: it loads once
