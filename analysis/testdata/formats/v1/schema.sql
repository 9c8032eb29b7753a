CREATE TABLE refunds (amount DOUBLE);
