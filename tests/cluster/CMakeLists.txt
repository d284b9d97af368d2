lamina_test(cluster SOURCES block_export_test.cpp dealing_test.cpp splitting_test.cpp
            LIBRARIES lamina_cluster lamina_test_graphs)
