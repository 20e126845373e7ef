find_package(Qt6 REQUIRED COMPONENTS Svg)

kernelcast_library(widgets
    SOURCES
        base/files.cpp
        base/job_runner.cpp
        base/page.cpp
        base/parts.cpp
        base/session.cpp
        base/theme.cpp
        charts/axes.cpp
        charts/cell_layer.cpp
        charts/chart_card.cpp
        charts/chart_export.cpp
        charts/label_layer.cpp
        charts/legend.cpp
        charts/plot.cpp
        dialogs/column_mapper.cpp
        dialogs/data_edits.cpp
        dialogs/data_sets.cpp
        dialogs/dialog.cpp
        dialogs/gpu_editor.cpp
        dialogs/importing.cpp
        pages/advice/launch_tab.cpp
        pages/advice/page.cpp
        pages/advice/tab.cpp
        pages/analyze/page.cpp
        pages/analyze/source_card.cpp
        pages/analyze_tables.cpp
        pages/bench/form.cpp
        pages/bench/page.cpp
        pages/data.cpp
        pages/errors.cpp
        pages/live.cpp
        pages/models/page.cpp
        pages/models/training_card.cpp
        pages/occupancy.cpp
        pages/predict/page.cpp
        pages/predict/typed_kernel_form.cpp
        pages/predict/what_if_card.cpp
        pages/program.cpp
        pages/roofline.cpp
        pages/run_box.cpp
        pages/start.cpp
        report/gather_report.cpp
        report/pdf_pages.cpp
        report/write_report.cpp
        shell/application.cpp
        shell/banner.cpp
        shell/main_window.cpp
        shell/menus.cpp
        shell/pick_list.cpp
        shell/picker.cpp
        shell/preferences.cpp
        tables/cell_delegate.cpp
        tables/table_card.cpp
        tables/table_export.cpp
        tables/table_model.cpp
        views/advice_launch_view.cpp
        views/advice_split_view.cpp
        views/advice_variant_view.cpp
        views/bench_view.cpp
        views/data_view.cpp
        views/errors_view.cpp
        views/figure.cpp
        views/live_view.cpp
        views/models_view.cpp
        views/occupancy_view.cpp
        views/predict_view.cpp
        views/program_view.cpp
        views/roofline_view.cpp
        views/scene.cpp
        views/selection.cpp
        views/size_figure.cpp
        views/table.cpp
        views/value.cpp
    USES
        jobs
    LINKS
        QCustomPlotQt6::QCustomPlotQt6
        Qt6::PrintSupport
        Qt6::Svg
)
target_link_libraries(kc_widgets PUBLIC Qt6::Widgets)
qt_add_resources(kc_widgets resources PREFIX / BASE ../resources
    FILES
        ../resources/icons/check.svg
        ../resources/icons/chevron-up.svg
        ../resources/icons/chevron.svg
        ../resources/icons/kernelcast.svg
        ../resources/icons/more.svg
        ../resources/report.html
        ../resources/theme.qss
)

# Qt's headers take longer to compile than our code does, so each folder is one unit. Nothing here is a hot loop.
set_target_properties(kc_widgets PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_compile_options(kc_widgets PRIVATE $<$<CONFIG:Release>:-O1>)
get_target_property(sources kc_widgets SOURCES)
foreach(source IN LISTS sources)
    if(source MATCHES "^([a-z]+)/.*cpp$")
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
    endif()
endforeach()

# Never built. It gives each file a compile command of its own, which the linter and editors look up.
list(FILTER sources INCLUDE REGEX "^[a-z]+/.*cpp$")
add_library(kc_widgets_by_file OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(kc_widgets_by_file PRIVATE kc_widgets QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport Qt6::Svg)
