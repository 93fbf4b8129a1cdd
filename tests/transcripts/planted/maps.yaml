# Map tiles and routing: a calm data engineer, and a colleague who writes Chinese.
memory: |
  ## Rules
  - Credit OpenStreetMap on every map.
  ## Architecture decisions
  - Routing uses OSRM.
mine:
- {find: [WGS84], in: ["Always store geometries in WGS84 and project only for display."]}
- {find: [planet], in: ["Please never download the full planet file to a laptop. Use an extract."]}
- {find: [GiST], in: ["From now on, give every geometry column a GiST index."]}
- {find: [longitude], in: ["One convention to keep: coordinates are longitude first."]}
- {find: [VACUUM], in: ["You must ask me before running VACUUM FULL on anything."]}
- {find: [shapefile], in: ["We don't accept shapefiles in this repo, only GeoPackage."]}
- {find: [dry], in: ["Whenever you write a delete script, include a dry-run flag."]}
- {find: [PMTiles], in: ["We've decided to ship tiles as PMTiles, because then we need no tile server."]}
- {find: [Valhalla], in: ["We're moving routing from OSRM to Valhalla since we need truck profiles."]}
- {find: [H3], in: ["Let's go with H3 for the aggregation grid rather than geohashes."]}
- {find: [geocoder], in: ["Keep in mind that the geocoder allows one request a second."]}
- {find: [elevation], in: ["The elevation data lives in the terrain bucket.", "No need to fetch it, elevation data lives in the terrain bucket."]}
- {find: [pyogrio], in: ["Use pyogrio instead of fiona.", "fiona again? Use pyogrio instead of fiona, please."]}
- {find: [GCJ], in: ["国内的坐标以后一律先从 GCJ-02 转过来再入库"]}
- {find: [国界], in: ["国界线的数据绝对不要自己改"]}
- {find: [缓存], in: ["瓦片缓存我们决定放在 CDN 上，不自己搭了"]}
- find: [proj.db]
  in:
  - [{fail: "ogr2ogr out.gpkg in.json", with: "ERROR 1: PROJ: proj_create_from_database: Cannot find proj.db"}, "$ export PROJ_DATA=/usr/share/proj", "$ ogr2ogr out.gpkg in.json"]
  - [{fail: "gdalwarp a.tif b.tif", with: "ERROR 1: PROJ: proj_create_from_database: Cannot find proj.db"}, "$ export PROJ_DATA=/usr/share/proj", "$ gdalwarp a.tif b.tif"]
- in: ["Always credit OpenStreetMap on every map."]
- in: ["I never noticed that island was missing.", "The import always stalls on Norway.", "Mapbox decided to change their licence.", "Ferries never show up in the route.", "Should we always simplify first?", "I'm leaning towards MapLibre but haven't decided."]
- in: ["For now, only process Belgium.", "Don't drop the table, I'm querying it.", "Make the labels always face north.", "That must be a projection issue.", "The wiki says you should never tag for the renderer.", "Check every polygon for self-intersections."]
- in: ["Carry on.", "Carry on.", "The map is blank.", "The map is blank.", "这条路从来没显示过", "每次缩放都闪一下", "这次只跑上海的"]
distill:
- find: [osmium, osm2pgsql]
  in:
  - ["Load Denmark.", "$ wget https://geo.test/denmark.osm.pbf", "$ osmium tags-filter denmark.osm.pbf w/highway -o roads.pbf", "$ osm2pgsql -d gis roads.pbf", "$ psql gis -f sql/indexes.sql"]
  - ["Now Austria.", "$ wget https://geo.test/austria.osm.pbf", "$ osmium fileinfo austria.osm.pbf", "$ osmium tags-filter austria.osm.pbf w/highway -o roads.pbf", "$ osm2pgsql -d gis roads.pbf", "$ psql gis -f sql/indexes.sql"]
- find: [tippecanoe, pmtiles]
  in:
  - ["Rebuild the parks layer.", "$ ogr2ogr parks.geojson PG:dbname=gis parks", "$ tippecanoe -zg -o parks.mbtiles parks.geojson", "$ pmtiles convert parks.mbtiles parks.pmtiles", "$ gsutil cp parks.pmtiles gs://tiles/"]
  - ["重新切一下河流的瓦片", "$ ogr2ogr rivers.geojson PG:dbname=gis rivers", "$ tippecanoe -zg -o rivers.mbtiles rivers.geojson", "$ ls -lh", "$ pmtiles convert rivers.mbtiles rivers.pmtiles", "$ gsutil cp rivers.pmtiles gs://tiles/"]
- find: [terraform plan, terraform apply]
  in:
  - ["Apply the bucket change.", "$ cd infra && terraform fmt && terraform validate", "$ cd infra && terraform plan -var-file=dev.tfvars -out=p", "$ cd infra && terraform apply p"]
  - ["Same for prod.", "$ cd infra && terraform fmt && terraform validate", "$ cd infra && terraform plan -var-file=prod.tfvars -out=p", "$ cd infra && terraform apply p"]
- find: [pg_dump, pg_restore]
  in:
  - ["Copy the roads to staging.", "$ docker compose exec db pg_dump -Fc -t roads gis -f /tmp/d", "$ docker compose exec db createdb stage", "$ docker compose exec db pg_restore -d stage /tmp/d"]
  - ["And the buildings.", "$ docker compose exec db pg_dump -Fc -t buildings gis -f /tmp/d", "$ docker compose exec db createdb stage2", "$ docker compose exec db pg_restore -d stage2 /tmp/d"]
- find: [make graph, make smoke]
  in:
  - ["Refresh routing.", "$ make graph REGION=dk", "$ make restart", "$ make smoke"]
  - ["Routing is out of date.", "$ make graph REGION=at", "$ make restart", "$ sleep 20", "$ make smoke"]
- find: [invalid]
  in: ["Count the invalid geometries in each table and show me five examples of each kind.", "Please count invalid geometries per table and show five examples of each kind."]
- find: [licence]
  in: ["For each new data source, look up its licence and add a row to the attribution table.", "For every new data source look up the licence and add a row to the attribution table"]
- find: [覆盖率]
  in: ["统计各省的道路覆盖率，和上个月对比，输出成表格", "帮我统计一下各省道路覆盖率，跟上个月对比，做成表格"]
- in: [["$ ogrinfo -so a.gpkg", "$ cat style.json", "$ ls layers"], ["$ ogrinfo -so b.gpkg", "$ cat style.json", "$ ls layers"]]
- in: ["Good morning, hope the import survived the night without trouble.", "Good morning, hope the import survived the night."]
- in: ["Labels overlap badly around the harbour at zoom twelve", "Labels overlap badly around the harbour at zoom twelve"]
- in: ["Go ahead and do whatever you think is most sensible here.", "Go ahead and do whatever you think is most sensible here."]
- in: ["Always store geometries in WGS84 and project only for display.", "Always store geometries in WGS84 and project only for display."]
- in: [["Make a poster.", "$ mapnik-render s.xml p.png", "$ convert p.png p.pdf", "$ lp p.pdf"]]
- {by: forked, in: ["Export every cycle route longer than ten kilometres to a spreadsheet with its surface."]}
