-- What the source systems deliver, and a view that tidies it for the vault.
CREATE SCHEMA stage;
CREATE TABLE stage.carriers (code text, name text);
CREATE TABLE stage.shipments (shipment_no bigint, carrier text, weight_g integer, status text);

CREATE VIEW stage.v_shipments AS
SELECT shipment_no, upper(carrier) AS carrier, round(weight_g / 1000.0, 1) AS weight_kg, status
FROM stage.shipments;
