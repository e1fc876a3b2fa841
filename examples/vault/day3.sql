TRUNCATE stage.shipments;
INSERT INTO stage.shipments VALUES
  (2, 'road',  800, 'packed'), -- moved back
  (3, 'air',  4400, 'lost'),   -- loads, with incidents for its status and its carrier
  (4, 'road',    0, 'packed'); -- rejected by has_weight
