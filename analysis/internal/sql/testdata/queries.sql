SELECT * FROM orders
SELECT id, amount FROM orders WHERE status = 'paid'
SELECT o.id, name FROM orders o JOIN customers c ON o.cust = c.cust
SELECT id, name FROM orders JOIN customers USING (cust)
SELECT id, name FROM orders NATURAL JOIN customers
SELECT o.*, c.name FROM orders o LEFT JOIN customers c ON o.cust = c.cust
SELECT name FROM (SELECT o.*, c.name FROM orders o JOIN customers c USING (cust))
SELECT id FROM orders LEFT SEMI JOIN customers USING (cust) WHERE amount > 1
SELECT name FROM customers c WHERE EXISTS (SELECT 1 FROM orders o WHERE o.cust = c.cust AND name > status)
SELECT name FROM customers WHERE cust IN (SELECT cust FROM orders)
SELECT name FROM customers WHERE cust IN (SELECT id FROM orders)
SELECT name FROM customers WHERE (cust, name) IN (SELECT cust, status FROM orders)
SELECT name FROM customers WHERE cust IN (SELECT * EXCEPT (id, amount, status, day, tags, ship) FROM orders)
SELECT name, (SELECT max(amount) FROM orders o WHERE o.cust = c.cust) AS top FROM customers c
SELECT name FROM customers c, LATERAL (SELECT c.*, 1 AS one FROM orders LIMIT 1) x WHERE x.one = 1 AND 1 = 0 AND name = ''
SELECT x.name FROM customers c, LATERAL (SELECT c.*) x
SELECT cust, sum(amount) AS total FROM orders GROUP BY cust HAVING total > 10 ORDER BY total DESC
SELECT cust, count(*) AS n FROM orders GROUP BY 1 HAVING max(amount) > 1 ORDER BY 2
SELECT upper(status) AS name, count(*) AS n FROM orders GROUP BY name
SELECT year(day) AS name, sum(amount) AS total FROM orders GROUP BY ALL
SELECT *, count(*) AS n FROM orders GROUP BY id, cust, amount, status, day, tags, ship
SELECT *, count(*) AS n FROM orders GROUP BY ALL
SELECT id FROM (SELECT * FROM orders ORDER BY 7 LIMIT 1)
SELECT cust FROM orders GROUP BY cust HAVING EXISTS (SELECT 1 FROM customers c WHERE c.cust < min(orders.id))
SELECT status, cust, grouping_id() AS g, avg(amount) AS mean FROM orders GROUP BY CUBE (status, cust)
SELECT ship.city, count(*) AS n FROM orders GROUP BY ship.city ORDER BY ship.city
SELECT count(*) AS n FROM (SELECT DISTINCT * FROM orders)
SELECT DISTINCT status FROM orders ORDER BY status
SELECT id FROM orders ORDER BY amount, status
SELECT amount * 2 AS name, name + 1 AS more FROM orders
SELECT id, row_number() OVER (PARTITION BY cust ORDER BY day DESC) AS total FROM orders
SELECT id FROM (SELECT *, row_number() OVER (PARTITION BY cust ORDER BY day) AS total FROM orders) WHERE total = 1
SELECT sum(amount) OVER (PARTITION BY status ORDER BY id RANGE BETWEEN 2 PRECEDING AND CURRENT ROW) AS s FROM orders
SELECT lag(amount, 1, 0) OVER (ORDER BY day) AS s FROM orders
SELECT * FROM orders UNION ALL SELECT * FROM archive
SELECT id FROM (SELECT * FROM orders EXCEPT SELECT * FROM archive)
SELECT cust, status FROM orders UNION SELECT cust, name FROM customers
SELECT id, name FROM orders LATERAL VIEW explode(tags) t AS name
SELECT id, pos, col FROM orders, LATERAL posexplode(tags)
SELECT ship.* FROM orders
SELECT ship.zip + 1 AS z FROM orders WHERE ship.city LIKE 'A%'
SELECT * EXCEPT (ship.zip, tags) FROM orders
SELECT transform(tags, name -> concat(name, status)) AS x, size(tags) AS n FROM orders
SELECT id FROM orders WHERE array_contains(tags, status) AND tags[0] = 'a'
SELECT array_join(tags, ',') AS x, element_at(tags, 1) AS y FROM orders
SELECT concat_ws('-', tags) AS x, exists(tags, t -> t = 'a') AS y FROM orders
SELECT * FROM (SELECT cust, status, amount FROM orders) PIVOT (sum(amount) FOR status IN ('paid', 'open'))
SELECT paid FROM orders PIVOT (sum(amount) FOR status IN ('paid', 'open'))
SELECT k, v FROM orders UNPIVOT (v FOR k IN (id, cust))
SELECT datediff(current_date, day) AS age, date_add(day, id) AS due FROM orders
SELECT day + INTERVAL 1 DAY AS x, date_format(day, 'yyyy') AS y FROM orders WHERE day BETWEEN '2020-01-01' AND DATE '2021-01-01'
SELECT date_trunc('month', day) AS m, extract(year FROM day) AS y, unix_timestamp(day) AS u FROM orders
SELECT to_date(day) AS d, months_between(day, current_date) AS m FROM orders
SELECT CASE WHEN amount > 5 THEN status ELSE 'none' END AS x FROM orders
SELECT CASE status WHEN 'paid' THEN amount ELSE 0 END AS x FROM orders
SELECT coalesce(amount, 0) AS x, nullif(status, '') AS y, if(id > 1, cust, 0) AS z FROM orders
SELECT round(amount / id, 2) AS x, id % 2 AS y, -amount AS z FROM orders
SELECT CAST(amount AS INT) AS x, try_cast(status AS INT) AS y, id::string AS z FROM orders
SELECT split(status, ',')[0] AS x, substr(status, id) AS y, length(status) AS z FROM orders
SELECT percentile_approx(amount, 0.5) AS x, collect_set(status) AS y, max_by(id, day) AS z FROM orders
SELECT count(DISTINCT cust, status) AS x, sum(amount) FILTER (WHERE status IN ('a', 'b')) AS y FROM orders
SELECT to_json(struct(*)) AS x FROM orders
SELECT hash(*) AS x FROM orders
SELECT named_struct('a', id, 'b', status) AS x, map(status, amount) AS y, array(id, cust) AS z FROM orders
SELECT get_json_object(status, '$.a') AS x, from_json(status, 'a INT').a AS y FROM orders
WITH w (a, b, c, d, e, f, g) AS (SELECT * FROM orders) SELECT c FROM w
WITH w AS (SELECT * FROM orders), v AS (SELECT w.*, amount * 2 AS total FROM w) SELECT total FROM v
WITH RECURSIVE r (n) AS (SELECT id FROM orders UNION ALL SELECT n + 1 FROM r WHERE n < 5) SELECT n FROM r
SELECT a.id FROM orders a JOIN orders b ON a.cust = b.cust AND a.day < b.day
SELECT id, rate FROM orders JOIN (VALUES ('paid', 1), ('open', 2)) AS v (name, rate) ON status = name
SELECT TRANSFORM (id, amount) USING 'cat' AS (a INT, b STRING) FROM orders
SELECT IDENTIFIER('amo' || 'unt') FROM IDENTIFIER('ord' || 'ers')
FROM orders |> WHERE amount > 1 |> SELECT id, status
FROM orders |> EXTEND amount * 2 AS total |> DROP tags, ship |> SET id = id + 1 |> WHERE total > 1 |> SELECT id
FROM orders |> AGGREGATE sum(amount) AS total GROUP BY cust |> AS t |> JOIN customers c ON t.cust = c.cust |> ORDER BY total |> LIMIT 3
TABLE orders |> SELECT cust |> UNION ALL SELECT cust FROM customers
CREATE TEMPORARY VIEW made AS SELECT o.*, c.name FROM orders o JOIN customers c USING (cust)
CREATE TABLE made USING parquet AS SELECT *, amount * 2 AS total FROM orders
CREATE TABLE made USING parquet PARTITIONED BY (day) AS SELECT * FROM orders
CREATE TABLE made USING csv AS SELECT id, status FROM orders
INSERT INTO archive SELECT * FROM orders
INSERT INTO archive BY NAME SELECT * FROM orders
INSERT INTO archive (id, status) SELECT id, status FROM orders
INSERT INTO orders SELECT * FROM archive
INSERT INTO orders (id, amount) VALUES (1, 2.5)
INSERT OVERWRITE customers SELECT cust, status FROM orders
EXECUTE IMMEDIATE 'SELECT amount FROM orders WHERE id = ?' USING 1
BEGIN DECLARE n INT DEFAULT 0; SET n = (SELECT max(id) FROM orders); IF (SELECT count(day) FROM orders) >= n THEN SELECT status FROM orders; ELSE SELECT 1; END IF; SELECT amount FROM orders; END
