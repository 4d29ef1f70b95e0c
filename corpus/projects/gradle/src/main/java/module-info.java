module garden {
    exports garden;
}
