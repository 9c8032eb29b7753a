package shop;

public interface Columns {
    String ID = "id", SUFFIX = "_" + "ix";

    enum Field {
        AGE("age") { @Override public String shout() { return column() + "!"; } },
        INCOME("yearly income");

        private final String column;

        Field(String column) { this.column = column; }

        public String column() { return column; }

        public String shout() { return ""; }

        public static Field of(String column) {
            for (Field field : values()) {
                if (field.column.equals(column)) return field;
            }
            throw new IllegalArgumentException(column);
        }
    }
}
