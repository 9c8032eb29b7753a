package orchard;

import org.conceptoriented.bistro.core.*;
import org.conceptoriented.bistro.examples.ExUtils;

public class Harvest {
    public static void main(String[] args) throws Exception {
        Schema schema = new Schema("orchard");
        Table crates = ExUtils.readFromCsv(schema, "data", "crates.csv");
        Table trees = ExUtils.readFromCsv(schema, "data", "trees.csv");

        Table varieties = schema.createTable("Varieties");
        varieties.product();
        Column name = schema.createColumn("Name", varieties);
        name.noop(true);

        Column tree = schema.createColumn("Tree", crates, trees);
        tree.link(new Column[] {crates.getColumn("tree")}, trees.getColumn("tree"));

        Column variety = schema.createColumn("Variety", trees, varieties);
        variety.project(new Column[] {trees.getColumn("variety")}, name);

        Column value = schema.createColumn("Value", crates);
        value.calculate(p -> Double.valueOf((String) p[0]) * Double.valueOf((String) p[1]),
                new ColumnPath(crates.getColumn("kilos")), new ColumnPath(tree, trees.getColumn("price")));

        ColumnPath byVariety = new ColumnPath(tree, variety);
        total(schema, "Crates", varieties).accumulate(byVariety, (sum, p) -> (double) sum + 1, null);
        total(schema, "Takings", varieties)
                .accumulate(byVariety, (sum, p) -> (double) sum + (double) p[0], null, new ColumnPath(value));

        schema.evaluate();
    }

    private static Column total(Schema schema, String name, Table table) {
        Column total = schema.createColumn(name, table);
        total.getData().setDefaultValue(0.0);
        return total;
    }
}
